// The page "Obsidian's changes".
