"""The store: Parquet files in folders, committed by renaming."""
