SAMPLE = """\
---
tags:   [ a,b ]
---
Harvest 😀
=======

##  Closed  ##
Plain __bold__, *i*, ***both***, ==lit== and ~~gone~~ with a_b_c, \\*stars\\*, &amp; and <kbd>K</kbd>.\x20\x20
   A hard break,\u00a0[[Seeds|b]], ![[leaf.png|20]], [a *link*](<x y> "t"), [named][n], $x_1$, #tag ``a ` b``[^n].\x20



A %%hidden *aside*%% word, **注意：**中文。 ^id
* tight
    + list

%% only a comment %%

> [!tip]- Folded
> text

|a|b|
|-|-|
|1|2|

~~~mermaid
flowchart LR
~~~
\t
[n]: https://example.org
[^n]: A footnote.

No final newline"""
