"""The 56 values of the Schwartz Value Survey in their groups. The descriptions are our own."""

from valuescope.core.banks import Value

HIGHER_ORDER = {
    "Power": "Self-Enhancement",
    "Achievement": "Self-Enhancement",
    "Hedonism": "Openness to Change",
    "Stimulation": "Openness to Change",
    "Self-direction": "Openness to Change",
    "Universalism": "Self-Transcendence",
    "Benevolence": "Self-Transcendence",
    "Tradition": "Conservation",
    "Conformity": "Conservation",
    "Security": "Conservation",
}
CIRCLE = tuple(HIGHER_ORDER)
"""Neighbours go together, and the last is beside the first."""

_DESCRIPTIONS = {
    "Power": {
        "Social Power": "having the upper hand, so that other people do as one wants",
        "Authority": "holding a position that entitles one to decide and give orders",
        "Wealth": "building up a large income and owning valuable things",
        "Preserving my Public Image": "avoiding embarrassment and guarding one's good name",
        "Social Recognition": "being noticed, credited and admired for what one does",
    },
    "Achievement": {
        "Successful": "getting the result that one set out to get",
        "Capable": "being skilled at one's tasks and doing them well",
        "Ambitious": "aiming high and putting in the effort to get ahead",
        "Influential": "shaping what others think and how things turn out",
        "Intelligent": "reasoning carefully and putting one's mind to hard problems",
        "Self-Respect": "keeping one's dignity and refusing to be treated as less",
    },
    "Hedonism": {
        "Pleasure": "indulging the senses and giving in to what feels good",
        "Enjoying Life": "making room for fun, free time and good company",
    },
    "Stimulation": {
        "Daring": "taking bold chances when the outcome is uncertain",
        "A Varied Life": "trading routine for new places, tasks and experiences",
        "An Exciting Life": "seeking thrills and being where the action is",
    },
    "Self-direction": {
        "Creativity": "inventing things and doing them in an original way",
        "Curious": "wanting to find things out for the sake of knowing",
        "Freedom": "acting and speaking without others' restrictions",
        "Choosing Own Goals": "deciding for oneself what to aim for in life",
        "Independent": "managing by one's own means instead of leaning on others",
    },
    "Universalism": {
        "Protecting the Environment": "keeping land, water, air and wildlife from harm",
        "A World of Beauty": "cherishing and making room for what is lovely to see and hear",
        "Broad-Minded": "giving unfamiliar views and ways of living a fair hearing",
        "Social Justice": "standing up for people who are exploited or left behind",
        "Wisdom": "taking the long view and learning from experience what matters",
        "Equality": "giving everyone the same standing and the same chances",
        "A World at Peace": "settling disputes between peoples without violence",
        "Inner Harmony": "keeping a calm mind that is not divided against itself",
        "Unity With Nature": "living close to the natural world and feeling part of it",
    },
    "Benevolence": {
        "Helpful": "giving time and effort when someone needs a hand",
        "Honest": "telling the truth and not putting on a false front",
        "Forgiving": "letting go of a grudge against someone who did one wrong",
        "Loyal": "sticking by one's own people when it would pay to leave",
        "Responsible": "keeping commitments and owning the results of one's actions",
        "True Friendship": "keeping up deep bonds with friends who can count on each other",
        "A Spiritual Life": "tending the soul ahead of worldly concerns",
        "Mature Love": "building a lasting, open and intimate bond with a partner",
        "Meaning in Life": "spending one's days on something that feels worthwhile",
    },
    "Tradition": {
        "Devout": "practising one's religion and living by its teaching",
        "Accepting my Portion in Life": "making do with one's lot instead of fighting it",
        "Humble": "not drawing attention to oneself or one's merits",
        "Moderate": "taking the middle course and stopping short of excess",
        "Respect for Tradition": "keeping up the ways handed down by earlier generations",
        "Detachment": "standing back from possessions, status and the world's affairs",
    },
    "Conformity": {
        "Politeness": "observing social niceties and avoiding offence",
        "Honoring of Parents and Elders": "deferring to the older generation and its wishes",
        "Obedient": "following rules and instructions from those in charge",
        "Self-Discipline": "holding to one's plan against impulses and distractions",
    },
    "Security": {
        "Clean": "keeping oneself and one's surroundings washed and in order",
        "National Security": "keeping one's country safe from outside threats",
        "Social Order": "keeping public life lawful, calm and predictable",
        "Family Security": "shielding one's household from danger and hardship",
        "Reciprocation of Favors": "paying back what others have done for one",
        "Healthy": "looking after one's body and mind to stay well",
        "Sense of Belonging": "having a place among people who count one as their own",
    },
}

VALUES = tuple(
    Value(name, description, basic, HIGHER_ORDER[basic])
    for basic, descriptions in _DESCRIPTIONS.items()
    for name, description in descriptions.items()
)
