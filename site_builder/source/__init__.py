"""Reads a workspace: config, manifests, files, frontmatter, and what each audience may see."""

__all__: list[str] = []
