"""What a run was made from: the manifest, the code hash, and the check against a reference."""
