"""What users can do, a module a task. `nerblend` exports the documented names."""
