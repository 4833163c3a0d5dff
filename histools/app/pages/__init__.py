"""The views. Each reads its address, asks ``study``, and fills a template."""
