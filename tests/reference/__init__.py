"""Files that are written from the declarations: `make reference`. A test fails if one is stale."""
