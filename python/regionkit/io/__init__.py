"""Reading and writing files: images, folders of them, annotations and proposals."""
