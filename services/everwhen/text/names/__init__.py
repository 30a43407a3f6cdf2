"""Words that help to find names, and names that are known without any cue."""
