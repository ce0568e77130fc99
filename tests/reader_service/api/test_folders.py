def test_each_folder_is_listed_once_in_navigation_order_and_before_those_inside_it(serve):
    paths = ["z/deep/a.md", "top.md", "团队/b.md", "z/c.md", "团队/inner/d.md", "z/deep/e.md"]
    service = serve(dict.fromkeys(paths, "text"), public={"documents": []}, internal={"documents": paths})
    folders = service.user("ann", "read", "write").get("/workspace/folders").json()
    assert folders == ["z", "z/deep", "团队", "团队/inner"]
