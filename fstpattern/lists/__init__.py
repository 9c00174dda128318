"""From seeds to ranked lists: contexts, triggers, ranking and evidence."""
