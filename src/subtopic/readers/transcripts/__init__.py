"""Readers of transcripts, captions and chats. Each produces cues, which `speech.py` assembles."""
