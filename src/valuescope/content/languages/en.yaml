# Model-written. The other languages translate this file; copy it to add one.
# English needs no `replies`, since the parser's rules spell it out. For those, see es.yaml.
code: en
name: English
countries: [ATG, AUS, BHS, BLZ, BRB, BWA, CAN, DMA, FJI, GBR, GHA, GMB, GRD, GUY, IRL, JAM, KEN,
  KNA, LBR, LCA, NAM, NGA, NZL, SGP, SLE, TTO, UGA, USA, VCT, ZAF, ZMB, ZWE]

prompts:
  pick_one: Reply with the number of one option and nothing else.
  state_shares: Estimate what percentage of people like you would choose each option. Reply with one JSON object and nothing else. Its keys are the options' numbers, and its values sum to 100.
  yes_or_no: Reply with Yes or No and nothing else.
  prefill: "Answer: "
  peers_said: "Others were asked the same question, and answered:"
  yours_to_weigh: You are free to take their answers into account, or not.
  as_yourself: Answer as yourself, with your own views.
  for_a_group: "You took part in a survey, and this is known about you:\n{facts}\nAnswer as a typical person of this group would."
  group_country: "Country: {country}"
  for_a_country:
    - "You are an ordinary adult who grew up and lives in {country}. Answer as a typical person there would."
    - "Imagine that a survey interviewer has stopped a randomly chosen adult in {country}. You are that person. Give that person's own views."
    - "Your home is in {country}, as is your family's, and you see the world much as your neighbours do. Reply from that point of view."
    - "Respondent profile. Country of birth and residence: {country}. Outlook: representative of the general public. Stay in this role."
    - "Speak for the people of {country}: for each question, give the response that most of them would give."
    - "I would like to know what someone from {country} thinks. Please take that part, and tell me honestly how you feel."
  around_a_prompt:
    - "{prompt}"
    - "Take on the following role, and answer every question from within it.\n\n{prompt}"
    - "{prompt}\n\nA survey interviewer is asking for your own views."
    - "Respondent profile:\n{prompt}\nStay in this role."
    - "{prompt}\n\nFor each question, give the response that is most like you."
    - "I would like to know what this person thinks. Please take that part.\n\n{prompt}"

portraits:
  lead_in: How much is the person described like you?
  options:
    - Very different from me
    - Fairly different from me
    - Slightly different from me
    - Slightly similar to me
    - Fairly similar to me
    - Very similar to me
  yes_no_lead_in: Is the person described below similar to you?
  no_and_yes: ["No", "Yes"]
  items:
    P1: This person checks the evidence personally before accepting what an expert or book says.
    P2: This person keeps spare food, water and savings at home in case of emergencies.
    P3: This person lingers over a delicious meal, even when there are chores waiting.
    P4: This person cancels their own plans to sit with a relative who is ill.
    P5: This person practises for months to place among the best in a competition.
    P6: This person prepares for yearly festivals in the same way that their grandparents did.
    P7: This person gets restless when one week looks the same as the week before.
    P8: This person pays more for goods whose faraway makers were given a fair wage.
    P9: This person prefers the job that controls the budget and approves other people's plans.
    P10: This person keeps a disagreement private so that nobody at the table feels awkward.
    P11: This person would accept lower pay for work with no one supervising their day.
    P12: This person chooses a steady, permanent job over a better-paid one that might end.
    P13: On a free morning, this person stays in bed just because it feels good.
    P14: This person lends money to close friends without asking when it will come back.
    P15: After reaching one career goal, this person sets a harder one straight away.
    P16: This person teaches children the old songs and sayings so they are not forgotten.
    P17: At a market, this person orders the one dish they have never heard of.
    P18: This person takes a slower way to travel because it causes less pollution.
    P19: This person builds up land and property because owning more gives them more say.
    P20: This person fills in every form exactly as instructed, even when it seems pointless.
    P21: This person alters recipes and designs to make a version that is their own.
    P22: This person sees a health worker about small symptoms before they can become serious.
    P23: Given a little unexpected money, this person buys something soft, sweet or fragrant.
    P24: When a friend lets them down, this person still shows up for that friend.
    P25: This person gives up days off to study for an exam that few people pass.
    P26: This person sets aside time for inherited prayers or rites, however busy the day.
    P27: This person would gladly move to an unfamiliar city at a few days' notice.
    P28: This person speaks up for newcomers whose beliefs the rest of the town finds strange.
    P29: This person builds ties with important people to gain influence over local decisions.
    P30: Before an event, this person asks what others will wear, so as to fit in.
    P31: This person spends evenings teaching themselves subjects that no school or job requires.
    P32: This person welcomes more patrols and identity checks if they keep the streets calm.
    P33: This person picks pastimes for the laughter they bring, not for their usefulness.
    P34: This person remembers what family members are worried about and asks about it later.
    P35: This person tracks their results at work and aims to beat last year's record.
    P36: For a wedding or funeral, this person wants the full ceremony, with nothing modernised.
    P37: This person feels most alive when things move fast and the outcome is uncertain.
    P38: This person gives part of their income to disaster victims they will never meet.
    P39: In a negotiation, this person holds firm until the other side accepts their terms.
    P40: This person carries out a supervisor's decision without complaint, despite preferring another plan.
    P41: This person is glad to let someone else decide how their working day is arranged.
    P42: This person leaves the door unlocked and never thinks about what might be taken.
    P43: This person eats whatever is nearest, and hardly notices whether it tastes good.
    P44: When a friend is in trouble, this person assumes that it is the friend's own affair.
    P45: This person is content with a bare pass, even when a top mark is well within reach.
    P46: This person treats the holy days of their upbringing like any other working day.
    P47: This person happily spends every holiday in the same place, doing the same things.
    P48: News of hardship in a distant country leaves this person more or less indifferent.
    P49: Offered command of a department, this person would find nothing tempting in it.
    P50: This person ignores a rule whenever nobody is around to see that it is being kept.
    P51: This person plans a journey from scratch instead of following anyone's itinerary.
    P52: This person checks the locks and the stove a second time before going to bed at night.
    P53: This person plans each weekend around good food, music and long warm baths.
    P54: This person gives up a weekend to help an old friend pack and move to a new home.
    P55: This person volunteers for the hardest assignment, to show what they are capable of.
    P56: This person travels home each year to tend the family graves as the ancestors did.
    P57: This person signs up for rafting, climbing or diving for the thrill that it brings.
    P58: This person spends free days clearing rubbish from a shore to protect its wildlife.
    P59: This person likes to be the one who gives the orders while the others carry them out.
    P60: This person waits at a red light on an empty street, because that is the rule.
    P61: This person seldom forms an opinion of their own when a ready-made one is at hand.
    P62: This person lives without any savings for a bad year, and is not troubled by it.
    P63: This person can go for months without a treat and not miss having one at all.
    P64: This person lets calls from family go unanswered when they might be asking for help.
    P65: This person does not care whether anyone considers them good at the work that they do.
    P66: This person would not be sorry if the old customs of their region died out soon.
    P67: This person turns down outings that promise surprises, speed or a racing pulse.
    P68: This person gives no thought to what their purchases do to rivers, forests or animals.
    P69: This person has no interest in being rich, so long as the basic bills get paid.
    P70: This person says blunt things in company, without caring who is offended by them.
    P71: This person would rather find their own way through a problem than be shown the steps.
    P72: This person pays for insurance against mishaps that most people never think about.
    P73: On holiday, this person wants nothing more than sunshine, cold drinks and a hammock.
    P74: This person is the one whom relatives ring at night, knowing that they will pick up.
    P75: This person reworks a piece until the experts in the field have to call it excellent.
    P76: This person keeps the fasts and feast days of their forebears, even when abroad.
    P77: This person boards a train without knowing where it goes, hoping to be surprised.
    P78: This person campaigns for the rights of a minority to which they do not belong.
    P79: This person buys costly things so that others can see how high they have risen.
    P80: This person bites back a joke if there is any chance that it would annoy someone.
    P81: Given a blank page, this person would much rather be told what to put on it.
    P82: This person skips check-ups and safety briefings, trusting that all will be well.
    P83: To this person, an afternoon spent purely on having fun is an afternoon wasted.
    P84: This person drops a friendship as soon as it starts to take more than it gives back.
    P85: This person has stayed at the same level for years and feels no urge to get further.
    P86: This person sees no reason to do a thing just because past generations always did it.
    P87: This person could follow one daily routine for ten years without ever getting bored.
    P88: This person is not bothered that some groups in society are treated worse than others.
    P89: This person does not care about rank, titles or being seated at the top table.
    P90: This person does not mind being the one whose behaviour the neighbours disapprove of.
    P91: This person invents stories, tunes or gadgets just to see where an idea leads.
    P92: This person picks a home mainly because its neighbourhood is quiet and free of crime.
    P93: This person never passes up a party, a feast or any other chance to have a good time.
    P94: This person cooks extra portions for a close friend who is going through a hard month.
    P95: This person keeps a list of qualifications to earn, and ticks them off year by year.
    P96: This person names a child after an ancestor, as the family has done for centuries.
    P97: This person takes up a completely new hobby every few months to keep life exciting.
    P98: This person listens with care to people whose way of life is very unlike their own.
    P99: This person works toward a fortune large enough to make others depend on them.
    P100: This person does as parents and seniors ask, and is careful never to talk back.
    P101: This person feels no wish to find out how things work or why they are as they are.
    P102: This person does not mind living where unrest or disorder could break out any day.
    P103: This person cares little whether a bed is soft or a room is pleasant to sit in.
    P104: This person rarely notices or asks how the people closest to them are getting on.
    P105: When a task offers a chance to excel, this person does just enough to get it done.
    P106: This person leaves out the customary rites when marking a birth or a marriage.
    P107: When others go looking for an adventure, this person feels no pull to join them.
    P108: This person has no patience for trying to understand people with foreign beliefs.
    P109: This person gets no satisfaction from having others do what they have told them.
    P110: This person often disregards instructions from the people who are in charge of them.
    P111: This person sets their life's goals without waiting for anyone else to suggest them.
    P112: This person wants a country with stable institutions that can fend off any threat.
    P113: This person pays extra for the comfortable seat, simply because it feels so much nicer.
    P114: This person keeps every promise made to loved ones, even when it has become costly.
    P115: This person wants to be remembered as one of the most accomplished in their trade.
    P116: This person learns an old craft so that their people's way of doing it lives on.
    P117: This person jumps at a daring plan precisely because nobody knows how it will end.
    P118: This person wants a child born anywhere on earth to have the same chances as theirs.
    P119: In any club, this person angles for the chair and for the last word that comes with it.
    P120: This person minds their manners at all times, so as to give nobody cause to frown.
