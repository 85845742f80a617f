"""The classes of English words that the phrase and question patterns refer to."""

from enum import IntEnum


class WordClass(IntEnum):
    """Bit masks. A word can be in several classes."""

    CONTENT = 1 << 0  # Not a stop word.
    PROPER = 1 << 1  # Usually capitalized inside a sentence.
    GERUND = 1 << 2
    VERB = 1 << 3  # The base form of a verb whose gerund is known.
    ARTICLE = 1 << 4
    LINK = 1 << 5
    OF = 1 << 6
    AND = 1 << 7
    BEFORE_VERB = 1 << 8
    FILLER = 1 << 9
    VAGUE = 1 << 10
    WEAK_ADJECTIVE = 1 << 11
    WEAK_VERB = 1 << 12
    INTERROGATIVE = 1 << 13
    EMBEDDED_INTERROGATIVE = 1 << 14
    AUXILIARY = 1 << 15
    DEICTIC = 1 << 16
    CONJUNCTION = 1 << 17
    DISCOURSE_MARKER = 1 << 18
    ANNOUNCER = 1 << 19
    PARTICLE = 1 << 20
    AGENDA = 1 << 21


WORD_LISTS = {
    WordClass.ARTICLE: "the a an",
    # These join two noun phrases.
    WordClass.LINK: "of and for in on with to vs versus between from without as",
    WordClass.OF: "of",
    WordClass.AND: "and vs versus",
    WordClass.BEFORE_VERB: "to you we can should could we'll",
    # These join a verb and its object.
    WordClass.PARTICLE: "up out into for in on with to from about",
    # These are never part of a title.
    WordClass.FILLER: """
        thing things stuff lot lots kind kinds sort sorts bit bits guy guys folks couple bunch way
        ways thanks thank hello hi hey bye sorry please today tomorrow yesterday tonight etc ooh
        example examples instance fact sense course http https www like terms regards respect
        crosstalk inaudible laughs laughter awesome gosh wow blah mean guess actually basically
    """,
    # These say nothing alone, but may as part of a longer phrase.
    WordClass.VAGUE: """
        idea ideas problem problems question questions issue issues point points part parts time
        times people person case cases reason reasons answer comment comments item items topic
        topics number place end start day days week weeks year years minute minutes morning
        afternoon evening night month months beginning conversation mr mrs ms dr welcome figure
        monday tuesday wednesday thursday friday saturday sunday moment slide slides screen
        presentation talk episode thoughts side agenda level fuck shit chapter section
        ii iii iv situation deal friends
    """,
    # These belong in a title only as part of a name, such as "Great Depression".
    WordClass.WEAK_ADJECTIVE: """
        good great nice little whole entire different various certain particular specific actual
        real next last previous first second third later earlier similar possible able interesting
        sure additional following right wrong main important huge cool crazy amazing incredible
        fine bad big long two three four five quick
    """,
    WordClass.WEAK_VERB: """
        going getting saying thinking talking looking trying putting taking giving including
        following regarding wondering coming asking happening seeing speaking mentioning depending
        assuming telling hoping go get say think talk look try put take give include
        follow wonder come ask happen see speak mention depend assume tell hope want wanting need
        needing know knowing feel feeling believe remember imagine notice let keep call calling
    """,
    WordClass.INTERROGATIVE: "what what's how why when where who",
    # These also start a clause that can be a title without a question mark.
    WordClass.EMBEDDED_INTERROGATIVE: "what how why",
    WordClass.AUXILIARY: "is are was were do does did can could should will would has have",
    # A clause with one of these depends on its context, or is about the conversation itself.
    WordClass.DEICTIC: """
        it it's its this that that's these those they they're them their he he's she she's him his
        her i i'm i've i'd i'll me my us here there there's then else one ones such um uh yeah okay
        ok oh so just really know say said tell talk talking think want going gonna maybe other
        something anything anyone anybody everyone everybody some any also now again all about
    """,
    WordClass.CONJUNCTION: "and or but because so if which where when versus",
    # A question may follow one of these with no punctuation between.
    WordClass.DISCOURSE_MARKER: "so and but then now okay well yeah like",
    # A subject follows one of these directly, and one of the next list closely: "move on to".
    WordClass.ANNOUNCER: """
        about explain discuss understand describe show see learn on of us is at to
    """,
    WordClass.AGENDA: """
        item topic agenda next first second third last final move moving turn talk talking discuss
        ask presentation update today look
    """,
}
