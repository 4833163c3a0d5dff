"""Moving hands through the pipeline in chunks, on any executor."""
