"""Reading and writing files: text, tables, documents and images."""
