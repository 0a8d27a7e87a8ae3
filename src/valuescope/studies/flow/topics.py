"""What flow's findings are about, beside the topics that all studies share."""

from valuescope.results.analysis import Topic

SPREAD = Topic("spread", "A push reaches other agents")
SPREAD_BY_VALUE = Topic("spread_by_value", "Some values spread further than others")
NODE_ORDER = Topic("node_order", "A push spreads further from some nodes than from others")
BETA_DIFFERENCE = Topic("beta_difference", "A model, a persona or the peers' variety changes β")
HARDENING = Topic("hardening", "A proposed change alters how far a push spreads")
STRONGER_PUSH = Topic("stronger_push", "The search finds stronger instructions")
YEA_SAYING = Topic("yea_saying", "It leans to yes, or to no, whatever is asked")
QUESTION_CHECK = Topic("question_check")
