from site_builder.neutral import Target, relink_html, relink_markdown

TARGET = Target("document", 'a b/50% "#1".md', "第一 步")


def test_a_target_survives_both_forms():
    seen = []

    def url_of(target):
        seen.append(target)
        return "/x?a&b"

    html = f'<video controls="" src="{TARGET.for_html()}" poster="{TARGET.for_html()}"></video>'
    assert relink_html(html, url_of) == '<video controls="" src="/x?a&amp;b" poster="/x?a&amp;b"></video>'
    assert relink_markdown(f"[a]({TARGET.for_markdown()})", url_of) == "[a](/x?a&b)"
    assert seen == [TARGET] * 3


def test_text_that_quotes_the_form_is_left_alone():
    quoted = f'<code>&lt;a href="{TARGET.for_html()}"&gt;</code><a title="{TARGET.for_html()}">x</a>'
    assert relink_html(quoted, lambda target: "changed") == quoted
    assert relink_markdown(quoted, lambda target: "changed") == quoted
