"""The commands that the workflow's rules call, as `nerblend step NAME`."""
