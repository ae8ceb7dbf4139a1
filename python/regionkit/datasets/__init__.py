"""Generated scenes, and the samples that the demo writes."""
