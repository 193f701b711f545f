"""The small words of English that give a sentence its shape. None belongs to any one game."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NUMBER_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
fourteen fifteen sixteen seventeen eighteen nineteen twenty"""

# Every way of denying becomes this word.
NOT = "not"
NEGATIONS = _words("""no not never without nor cannot cant dont doesnt didnt isnt arent wasnt
werent hasnt havent hadnt wont aint neither none nobody non couldnt shouldnt wouldnt mustnt lost
lacks lacking""")
# These may stand between the words of a phrase: “the gap is about 9”.
FILLERS = _words("""a an the is are am was were has have had of about around roughly exactly approx
already only just still now currently : =""")
# These may stand between a denial and what it denies: “I have not got any cover”.
AFTER_NOT = FILLERS | _words("got get any be been being use using even yet in my his their to")

CHARGERS_SIDE = _words("i im ive id my me mine we weve our ours us")
TARGETS_SIDE = _words("""he hes his him she shes her they theyre theyve their theirs them target
enemy opponent opp""")
THIRD_PERSON = _words("he hes she shes they theyre theyve")
# What comes next is the target's: “into ARM 18”.
AT_THE_TARGET = _words("into against vs versus")
# These follow a verb that someone does to another: “I pinned them”.
OBJECTS = _words("me us him her them my our his their")
# What follows is only somewhere about: “14 from my leader”.
NEAR = _words("from near beside behind past around")
ARTICLES = _words("a an the some that those")
CHARGING = _words("charge charges charging charged")
# After a pause, these carry on with the same subject: “he is 9 away and has cover”.
SAME_SUBJECT = _words("and has have is are who which")
HAVING = _words("has have")
HAVING_OR_BEING = HAVING | _words("is are got can")
JOINING = _words("and or with under after if")
CLAUSE_BREAKS = _words(", but so because cos then though although")

GREETINGS = _words("hi hey hello yo ok okay")
ASKING = _words("""can could may do does did is are am will would should must what whats how when
why which who where""")
# A question that starts so asks whether a thing is true, and does not take it for granted.
ASKING_WHETHER = _words("is are am do does did what whats which who")
# With “if”, these ask as well: “how do I know if he is down”.
FINDING_OUT = _words("know tell check see wonder wondering sure ask asking matter matters happens")
# Within a question, these introduce what is taken for granted: “can I charge after running”.
GIVEN = _words("""if after with when while through thru into from under against vs versus over
since not having""")

# What follows one of these is wanted, doubted or changed, and so is not stated.
WANTING = _words("need needs needed require requires want wanted wants")
HEDGES = WANTING | _words("""new should would might
maybe unless whether other second used spent burned burnt wasted extra bonus additional another
ignore ignores ignoring before could except instead forgot last previous grant grants gives
normally usually imagine suppose pretend hypothetically""")
# A number beside one of these is a limit, a change or a part of a sum.
BEFORE_UNCLEAR_NUMBER = _words("""over under than within least most nearly almost beyond between
below above past outside inside by ~ + - / < > x""")
AFTER_UNCLEAR_NUMBER = _words("""more less extra ish short further closer plus + - / x % feet foot
ft mm m metres meters yards paces dice die d6 times""")
PARTS_OF_A_NUMBER = _words("quarter third bit little half")
RANGE_WORDS = _words("or to maybe")
# What comes before one of these is taken back.
CORRECTIONS = _words("wait actually sorry oops mean meant scratch nvm")
# At the very end, these take nothing back.
APOLOGIES = _words("actually sorry oops")
# A distance that stands alone may have these beside it: “what do I need from 7 inches?”
BEFORE_A_LONE_NUMBER = _words(", and with but so from for at it its thats im hes theyre is are")
AFTER_A_LONE_NUMBER = ASKING | _words(""", and with but so out off left exactly far total distant
that i im my we he hes they not""")

# These add nothing to a situation, so they are not reported as left out.
CHATTER = (
    FILLERS
    | AFTER_NOT
    | CHARGERS_SIDE
    | TARGETS_SIDE
    | AT_THE_TARGET
    | CHARGING
    | CLAUSE_BREAKS
    | ASKING
    | _words("""active after again ahead all allowed also and anyway as at available base bases
both chance chances close connect declare declared declaring does dude earlier else enough far for
from get gets go goes going gonna guy guys happen happens hello help here hey hi if inch inches it
its just know left let lets likely lol long look make makes making me measured model models much
need needed needs odds ok okay on or out phase please pls possible question quick reach really
right roll rolled sitting someone something squad stand succeed success tell thanks that thats then
there theres these this through thru to too trying turn under unit units up versus wanna want well
when while with work works yes you""")
    | _words("""activation arrived atm bro called came check cheers come coming definitely dice
directly either first game gotta hmm man mate myself oh pretty rn round straight thx uh um yeah yep
yet yo argh clear damn ffs ugh put kind sort basically btw fyi tbh tho im gotten bud buddy lads
sir sadly luckily unfortunately obviously card says legal number probability reckon landed
over wants charger anyone anybody anything em""")
)
# None of these is ever taken for a misspelling.
SMALL_WORDS = CHATTER | GIVEN | HEDGES | CORRECTIONS | BEFORE_UNCLEAR_NUMBER
