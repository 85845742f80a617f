"""The stages that fit the small models of `subtopic.minutes`."""
