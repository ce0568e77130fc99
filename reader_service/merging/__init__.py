"""A three-way merge of notes, which knows words, comments and properties where git knows only lines."""
