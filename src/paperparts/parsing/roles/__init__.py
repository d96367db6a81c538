"""The role model: which text is a title, a name, an abstract, a heading and so on."""
