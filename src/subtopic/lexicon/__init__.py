"""WordNet, the thesaurus, lexical chains, cue phrases and part-of-speech tagging."""
