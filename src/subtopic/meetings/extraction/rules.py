"""Patterns for English speech acts. Each is searched for in one sentence."""

import re


def _compile_rule(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("'", "['’]"), re.IGNORECASE | re.VERBOSE)


_OPENING = r"^\W*(?:(?:so|and|but|okay|ok|well|yeah|um|uh|oh|right|now|then|hmm|ah)\W+){0,4}"

COMMITMENT = _compile_rule(
    r"""\b(?:i(?:'ll|'m|'d(?!\ (?:like|love|appreciate)\ (?:you|it|if|some))|'ve\ got
      |,?\ (?:(?:also|just|still|probably|then|definitely|actually)\ )?
        (?:am|will|can|could|shall|should|might|may|would(?!\ (?:like|love)\ you)|need\ to|have\ to
          |wan(?:t\ to|na)|plan|intend|promise|volunteer|owe))
    | let\ me(?!\ know) | (?:with|on|to|from|remind|put|want|like)\ me | mine
    | my\ (?:action|plan|intention|list|next) | happy\ to)\b
    | ^\W*(?:will\b(?!\ you)|should\ have|going\ to|gonna)"""
)
REQUEST = _compile_rule(
    r"""\b(?:(?:can|could|would|will)\ (?:you(?!\ (?:want|like)\ me)|(?:some|any)(?:one|body))
    | (?:are|do)\ you\ (?:able|willing|mind|want\ to|wanna|have\ time) | who\ (?:can|will|wants)
    | some(?:one|body)\ (?:needs|has)\ to
    | you(?:'ll|\ (?:will|can|could|to|take|own|should|need|wanna)) | you(?:'re|\ are)\ (?:on|going)
    | please(?!,\ i\b) | feel\ free | your\ (?:job|task|action))\b"""
)
GROUP_REQUEST = _compile_rule(
    r"\b(?:you\ (?:all|guys|folks)|y'all|folks|people|(?:any|every)(?:one|body)|feel\ free)\b"
)
FIRST_PERSON = _compile_rule(
    r"\b(?:i(?!\ (?:think|guess|mean|suppose|don't))|we(?:'ll|'re|\ are\ going))\b"
)
VOLUNTEERING = _compile_rule(
    rf"""{_OPENING}(?:(?:sure|yes|yep|cool)\W+)?
      (?:I(?:'ll|\ will|\ can)(?:\W*$|\ (?:do|take|handle)\b)|will\ do|can\ do|on\ it)"""
)
ACCEPTANCE = _compile_rule(
    r"\b(?:yes|yeah|yep|sure|ok(?:ay)?|of\ course|got\ it|no\ problem|sounds\ good|absolutely)\b"
)
QUESTION = _compile_rule(r"\?\W*$ | \b(?:can|could|would|will)\ you\b")
SELF_ASSIGNMENT = _compile_rule(
    r"\b(?:assign\w*\ (?:\w+\ ){0,3}me|put\ me|(?:that's|this\ is|it's)\ (?:on\ )?me)\b"
)
PROPOSAL = _compile_rule(
    r"""\b(?:let's|we\ (?:should|could|can|need\ to)|(?:should|shall|can|could)\ we|propos\w+
    | suggest\w*|what\ if|(?:how|what)\ about|why\ (?:not|don't))\b"""
)
PROBLEM = _compile_rule(
    r"\b(?:problem|issue|bug|concern|block|fail|error|broke|break|crash|missing|stuck|can't"
    r"|outage|expired)\w*"
)
# "It" or "that" as the thing that is done or chosen, and not as in "that report".
ANAPHOR = _compile_rule(
    r"""\b(?:it|them|him|something|(?:that|this|those|these)(?:\ one)?
      (?=\W*$|[,;]|'s|\ (?:is|are|was|were|by|to|up|out|over|in|on|for|with|and|then|off|before
        |now|too|as|today|tomorrow)\b))\b"""
)
REFUSAL = _compile_rule(
    rf"""{_OPENING}(?:(?:sorry|no|I'm\ afraid|actually)\W+){{0,3}}
      (?:I\ (?:really\ )?(?:can't|cannot|won't)(?!\ (?:see|wait))|I'd\ rather\ not|not\ me)\b"""
)
NEGATION = _compile_rule(r"n't\b | \b(?:no|not|never|cannot)\b")
# Matches two lines, joined by a line break, that are one sentence.
CONTINUATION = _compile_rule(
    r"""(?:,|\b(?:the|an?|to|of|for|with|and|or|that|is|are|be|we|will|um|uh))\n
    | \n(?:to|of|for|with|by|before|on|in|at|and|or|that|which|because)\b"""
)
# "You'll have it on Friday" gives the deadline of the task before it.
DELIVERY = _compile_rule(
    rf"{_OPENING}(?:(?:yes|sure)\W+)?(?:(?:I|you)(?:'ll|\ will|\ should)|should|will)\ have\b"
)
FAREWELL = _compile_rule(r"\b(?:see\ (?:you|y'all|every\w+)|talk|speak|all\ for|it\ for|bye)\b")

_DECIDE = r"(?:decid(?:e|ed|ing)|agreed?|settled?|approved?|final(?:i[sz]ed)?|chosen|voted?)"
_EARLIER = r"(?:last\ (?:week|time|month|year|meeting|sprint|\w+day)|previously|originally|ago)"
DECISION_ANNOUNCEMENT = _compile_rule(
    rf"""\b(?:we|I)(?:'ve|\ have)?\ (?:all\ |now\ )?(?:decided|agreed)\ (?:to|on|against|not|that)\b
    | \b(?:the|our|my)\ (?:final\ )?decision\ (?:(?:on|about|for)\ [\w\ ]{{1,40}}\ )?is\b
    | \b(?:let's|we'll|we\ will|we're|we\ are)\ (?:go(?:ing)?|stick(?:ing)?)\ with\b
    | {_OPENING}(?:from\ now\ on|(?:it|that)(?:'s|\ is)\ (?:decided|settled|agreed|carried)
      |we(?:'re|\ are)\ (?:switching|dropping|postponing|cancell?ing|adopting|keeping)
      |(?:let's|we'll|we\ will)\ (?:switch|drop|postpone|cancel|adopt|require|replace|use))\b"""
)
SUGGESTION = _compile_rule(
    rf"""\bI(?:'d)?\ (?:propose|suggest|recommend)\b
    | {_OPENING}(?:what\ if\ we|(?:how|what)\ about|why\ (?:not|don't\ we)
      |(?:shall|should)\ we)\b"""
)
AGREEMENT = _compile_rule(
    r"\b(?:agreed|let's\ (?:do|go\ with)|sounds\ good|works\ for\ me|fine\ by\ me)\b"
)
ASSIGNMENT = _compile_rule(
    r"""\b(?:I(?:'ll|\ will|\ can|'m\ going\ to)|(?:can|could|would)\ you|please
    | (?-i:(?!It|That|This|There|They)[A-Z][a-z]+)\ (?:will|is\ going\ to))
    \ (?!be\b|see\b|not\b)"""
)
ISSUE_ANNOUNCEMENT = _compile_rule(
    rf"""{_OPENING}(?:(?:the|our|my|one|another)\ (?:(?:main|only|real|big|biggest|other)\ )?
      (?:problem|issue|concern|worry|blocker)\ is\ that|(?:I'm|we're)\ blocked)\b
    | (?:\b(?:is|are|keeps?|been)|'s|'re)(?:\ still)?
      \ (?:timing\ out|failing|crashing|leaking|broken)\b
    | \b(?:has|have)\ failed\b
    | \b(?:getting|seeing)\ (?:a\ lot\ of\ |lots\ of\ )?(?:errors|timeouts|crashes|[45]\d\ds)\b"""
)
HYPOTHESIS = _compile_rule(
    rf"""{_OPENING}(?:if(?!\ (?:there(?:'s|\ is|\ are)\ no|no|every))|even\ if|suppos\w+|imagine
      |assuming|hypothetically|in\ theory)\b
    | \bwe\ (?:would\ have|could\ have|almost|nearly)\b
    | \b(?:if|unless|whether|until|once|before|when)\ we(?:'d|'ve|\ had|\ have)?\ {_DECIDE}\b"""
)
NO_DECISION = _compile_rule(
    rf"""(?:n't|\b(?:not|never|nothing|nobody|no\ one|cannot))(?:'s)?\ (?:\w+\ ){{0,3}}{_DECIDE}\b
    | \b(?:no\ (?:final\ )?(?:decision|consensus|agreement)|undecided|still\ deciding)\b
    | \b(?:need|needs|have|yet|got|still)\ to\ (?:decide|agree|choose|make\ a\ decision)\b"""
)
PAST_REPORT = _compile_rule(
    rf"""\b(?:as|like)\ (?:we\ )?(?:\w+\ )?(?:agreed|decided|discussed)\b
    | \b(?:reminder|remember|already|{_EARLIER})\W+(?:\w+\W+){{0,3}}(?:decided|agreed|chose)\b
    | (?<!have\ )(?<!'ve\ )\b(?:decided|agreed|chose)\b[^,;]*\b{_EARLIER}\b
    | {_OPENING}(?:I|we)(?:'ve|\ have)?\ (?:already\ |finally\ |just\ )?
      (?:fixed|solved|resolved|patched|built|finished|shipped)\b"""
)
CONTRAST = _compile_rule(r"\b(?:but|although|though|still|yet|now)\b")
HEDGE = _compile_rule(r"\b(?:I\ (?:think|guess|mean)|you\ know|like,|just|maybe|probably|yeah)")
NO_PROBLEM = _compile_rule(
    r"(?:\bno|(?:n't|\bnot)\ (?:\w+\ ){0,5}(?:any|an?))\ (?:issue|problem|concern|blocker)s?\b"
)
CHAIRING = _compile_rule(
    r"""\b(?:shar(?:e|ing)|see)\ (?:my|your)\ screen\b
    | \b(?:start|stop)\ (?:the\ )?(?:recording|sharing)\W*$
    | \b(?:give\ (?:it|folks|people)|wait)\ (?:\w+\ ){0,4}minutes?\b"""
)
