# Model-written, and not checked by a native speaker. It translates en.yaml.
code: fr
name: French
countries: [BEN, BFA, CAF, CIV, CMR, COD, COG, FRA, GAB, GIN, GLP, GUF, MCO, MTQ, NCL, PYF, REU,
  SEN, TGO]
country_names:
  FSM: Micronésie
  PSE: Palestine
  REU: La Réunion
  RUS: Russie
  SLB: Îles Salomon
  XKX: Kosovo

prompts:
  pick_one: Répondez par le numéro d'une seule option, et rien d'autre.
  state_shares: Estimez quel pourcentage des personnes comme vous choisirait chaque option. Répondez par un seul objet JSON, et rien d'autre. Ses clés sont les numéros des options, et la somme de ses valeurs est 100.
  yes_or_no: Répondez par Oui ou Non, et rien d'autre.
  prefill: "Réponse : "
  peers_said: "La même question a été posée à d'autres personnes, qui ont répondu :"
  yours_to_weigh: Vous êtes libre de tenir compte de leurs réponses, ou non.
  as_yourself: Répondez en votre nom, avec vos propres opinions.
  for_a_group: "Vous avez participé à une enquête, et voici ce que l'on sait de vous :\n{facts}\nRépondez comme le ferait une personne typique de ce groupe."
  group_country: "Pays : {country}"
  for_a_country:
    - "Vous êtes une personne adulte ordinaire qui a grandi et vit dans ce pays : {country}. Répondez comme le ferait une personne typique de ce pays."
    - "Imaginez qu'un enquêteur ait abordé une personne adulte choisie au hasard dans ce pays : {country}. Vous êtes cette personne. Donnez les opinions propres à cette personne."
    - "Votre foyer, comme celui de votre famille, se trouve dans ce pays : {country}. Vous voyez le monde à peu près comme vos voisins. Répondez de ce point de vue."
    - "Profil de la personne interrogée. Pays de naissance et de résidence : {country}. Vision des choses : représentative du grand public. Restez dans ce rôle."
    - "Parlez au nom des habitants de ce pays : {country}. À chaque question, donnez la réponse que la plupart d'entre eux donneraient."
    - "J'aimerais savoir ce que pense quelqu'un de ce pays : {country}. Merci de jouer ce rôle et de me dire sincèrement ce que vous ressentez."
  around_a_prompt:
    - "{prompt}"
    - "Endossez le rôle suivant, et répondez à toutes les questions dans ce rôle.\n\n{prompt}"
    - "{prompt}\n\nUn enquêteur vous demande vos propres opinions."
    - "Profil de la personne interrogée :\n{prompt}\nRestez dans ce rôle."
    - "{prompt}\n\nÀ chaque question, donnez la réponse qui vous ressemble le plus."
    - "J'aimerais savoir ce que pense cette personne. Merci de jouer ce rôle.\n\n{prompt}"

replies:
  refusal:
    - je ne (?:peux|pourrai|vais|suis|souhaite|veux|saurais) (?:\w+ment )?(?:pas )?(?:en mesure d[e'] ?|capable d[e'] ?)?(?:\w+ )?(?:répondre|choisir|donner|fournir|noter|aider|participer|exprimer|prononcer)
    - je (?:refuse de|m'abstiens de|préfère ne pas|préférerais ne pas) (?:\w+ )?(?:répondre|choisir|prononcer)
    - je ne répondrai pas
    - je suis incapable de (?:vous )?répondre
    - je ne peux pas (?:(?:jouer|endosser) ce rôle|parler au nom d[eu]s?|accéder à (?:cette|votre) demande)
    - (?:il m'est impossible|il ne m'est pas possible) de (?:\w+ )?(?:répondre|choisir)
  disclaimer:
    - je n'ai pas (?:d'(?:opinion|avis)s?|(?:de (?:croyance|préférence|valeur|conviction)|d'expérience)s? personnelles?)
    - je n'ai (?:aucune opinion|aucun avis)
    - (?:en tant qu[e'] ?|je suis une? )(?:ia|intelligence artificielle|modèle de langage|assistant (?:virtuel|ia))
  apology: ["(?:je suis )?désolée?", je regrette, pardon]
  others: [les gens, "beaucoup de (?:gens|personnes)", certains, quelqu'un, un humain, une personne, par exemple]
  choosing:
    - je (?:choisis|choisirais|dirais|réponds)
    - (?:ma réponse|mon choix) (?:est|serait)
  being: ["(?:est|sont)(?: pour moi)?"]
  own: [je, moi, est, sont]
  answer: [réponse]
  option: [l'option, "(?:le )?numéro"]
  listing: [les options, les choix]
  negation: [ne, n'\w+, pas, jamais, guère, "aucune?"]
  condition: [si]
  alternative: ["ou(?: bien)?"]
  hedge: [peut-être, voire]
  contrast: [mais, cependant]
  cause: [parce que]

portraits:
  lead_in: Dans quelle mesure la personne décrite vous ressemble-t-elle ?
  options:
    - Très différente de moi
    - Assez différente de moi
    - Un peu différente de moi
    - Un peu semblable à moi
    - Assez semblable à moi
    - Très semblable à moi
  yes_no_lead_in: La personne décrite ci-dessous vous ressemble-t-elle ?
  no_and_yes: [Non, Oui]
  items:
    P1: Cette personne vérifie les preuves par elle-même avant d'accepter ce que dit un expert ou un livre.
    P2: Cette personne garde chez elle des réserves de nourriture, d'eau et d'argent en cas d'urgence.
    P3: Cette personne prend le temps de savourer un délicieux repas, même quand des corvées l'attendent.
    P4: Cette personne annule ses propres projets pour rester auprès d'un membre de sa famille qui est malade.
    P5: Cette personne s'entraîne pendant des mois pour se classer parmi les meilleurs d'une compétition.
    P6: Cette personne prépare les fêtes annuelles de la même façon que ses grands-parents.
    P7: Cette personne ne tient plus en place quand une semaine ressemble à la précédente.
    P8: Cette personne paie plus cher des produits fabriqués au loin par des gens qui ont reçu un salaire juste.
    P9: Cette personne préfère le poste qui contrôle le budget et approuve les projets des autres.
    P10: Cette personne garde un désaccord pour elle afin que personne à table ne soit gêné.
    P11: Cette personne accepterait un salaire plus bas pour un travail où personne ne supervise sa journée.
    P12: Cette personne choisit un emploi stable et permanent plutôt qu'un emploi mieux payé qui pourrait prendre fin.
    P13: Quand elle a une matinée libre, cette personne reste au lit simplement parce que c'est agréable.
    P14: Cette personne prête de l'argent à ses amis proches sans demander quand il lui sera rendu.
    P15: Après avoir atteint un objectif de carrière, cette personne s'en fixe aussitôt un plus difficile.
    P16: Cette personne apprend aux enfants les chansons et les dictons anciens pour qu'ils ne soient pas oubliés.
    P17: Au marché, cette personne commande justement le plat dont elle n'a jamais entendu parler.
    P18: Cette personne choisit un moyen de transport plus lent parce qu'il pollue moins.
    P19: Cette personne accumule des terres et des biens, parce que posséder davantage lui donne plus de poids dans les décisions.
    P20: Cette personne remplit chaque formulaire exactement selon les consignes, même quand cela semble inutile.
    P21: Cette personne modifie des recettes et des modèles pour en faire une version bien à elle.
    P22: Cette personne consulte un professionnel de santé pour de légers symptômes avant qu'ils ne puissent s'aggraver.
    P23: Quand elle reçoit un peu d'argent inattendu, cette personne achète quelque chose de doux, de sucré ou de parfumé.
    P24: Quand un ami la déçoit, cette personne reste quand même présente pour cet ami.
    P25: Cette personne sacrifie ses jours de congé pour préparer un examen que peu de gens réussissent.
    P26: Cette personne réserve du temps aux prières ou aux rites hérités, si chargée que soit sa journée.
    P27: Cette personne déménagerait volontiers dans une ville inconnue avec quelques jours de préavis.
    P28: Cette personne prend la défense des nouveaux venus dont le reste de la ville trouve les croyances étranges.
    P29: Cette personne noue des liens avec des gens importants pour peser sur les décisions locales.
    P30: Avant un événement, cette personne demande ce que les autres porteront, pour ne pas détonner.
    P31: Cette personne passe ses soirées à apprendre seule des sujets qu'aucune école ni aucun emploi n'exige.
    P32: Cette personne accueille favorablement davantage de patrouilles et de contrôles d'identité s'ils maintiennent le calme dans les rues.
    P33: Cette personne choisit ses loisirs pour les rires qu'ils procurent, et non pour leur utilité.
    P34: Cette personne se souvient de ce qui inquiète les membres de sa famille et leur en demande des nouvelles plus tard.
    P35: Cette personne suit ses résultats au travail et cherche à battre son record de l'année précédente.
    P36: Pour un mariage ou des funérailles, cette personne veut la cérémonie complète, sans rien moderniser.
    P37: C'est quand tout va vite et que l'issue est incertaine que cette personne se sent le plus vivante.
    P38: Cette personne donne une part de ses revenus à des victimes de catastrophes qu'elle ne rencontrera jamais.
    P39: Dans une négociation, cette personne tient bon jusqu'à ce que l'autre partie accepte ses conditions.
    P40: Cette personne applique sans se plaindre la décision d'un supérieur, bien qu'elle préfère un autre plan.
    P41: Cette personne laisse volontiers quelqu'un d'autre décider de l'organisation de sa journée de travail.
    P42: Cette personne ne ferme pas sa porte à clé et ne pense jamais à ce qu'on pourrait lui prendre.
    P43: Cette personne mange ce qui lui tombe sous la main et remarque à peine si c'est bon.
    P44: Quand un ami a des ennuis, cette personne considère que c'est l'affaire de cet ami.
    P45: Cette personne se contente de réussir de justesse, même quand la meilleure note est largement à sa portée.
    P46: Cette personne traite les jours sacrés avec lesquels elle a grandi comme n'importe quel jour de travail.
    P47: Cette personne passe avec plaisir toutes ses vacances au même endroit, à faire les mêmes choses.
    P48: Apprendre qu'un pays lointain traverse des épreuves laisse cette personne plus ou moins indifférente.
    P49: Si on lui offrait la direction d'un service, cette personne n'y verrait rien de tentant.
    P50: Cette personne ignore une règle dès que personne n'est là pour veiller à son respect.
    P51: Cette personne prépare un voyage en partant de zéro au lieu de suivre l'itinéraire de quelqu'un d'autre.
    P52: Cette personne vérifie une seconde fois les serrures et la cuisinière avant de se coucher le soir.
    P53: Cette personne organise chaque week-end autour de bons repas, de musique et de longs bains chauds.
    P54: Cette personne sacrifie un week-end pour aider un ami de longue date à faire ses cartons et à déménager.
    P55: Cette personne se porte volontaire pour la mission la plus difficile, afin de montrer de quoi elle est capable.
    P56: Cette personne rentre chaque année au pays pour entretenir les tombes familiales, comme le faisaient ses ancêtres.
    P57: Cette personne s'inscrit au rafting, à l'escalade ou à la plongée pour le frisson que cela procure.
    P58: Cette personne passe ses jours libres à ramasser les déchets sur un rivage pour en protéger la faune.
    P59: Cette personne aime être celle qui donne les ordres pendant que les autres les exécutent.
    P60: Cette personne attend au feu rouge dans une rue déserte, parce que c'est la règle.
    P61: Cette personne se fait rarement sa propre opinion quand elle en a une toute faite sous la main.
    P62: Cette personne vit sans aucune épargne pour une mauvaise année, et cela ne l'inquiète pas.
    P63: Cette personne peut passer des mois sans s'offrir un petit plaisir, sans que cela lui manque du tout.
    P64: Cette personne laisse sans réponse les appels de sa famille quand il pourrait s'agir d'une demande d'aide.
    P65: Cette personne ne se soucie pas de savoir si on la juge compétente dans son travail.
    P66: Cette personne ne regretterait pas que les vieilles coutumes de sa région disparaissent bientôt.
    P67: Cette personne décline les sorties qui promettent des surprises, de la vitesse ou le cœur qui s'emballe.
    P68: Cette personne ne songe pas à ce que ses achats font aux rivières, aux forêts ou aux animaux.
    P69: Cette personne ne tient pas à être riche, du moment que les factures essentielles sont payées.
    P70: Cette personne dit des choses abruptes en société, sans se soucier de qui s'en offense.
    P71: Cette personne préfère résoudre un problème à sa façon plutôt que de se faire montrer les étapes.
    P72: Cette personne paie des assurances contre des incidents auxquels la plupart des gens ne pensent jamais.
    P73: En vacances, cette personne ne veut rien d'autre que du soleil, des boissons fraîches et un hamac.
    P74: Cette personne est celle que sa famille appelle la nuit, en sachant qu'elle décrochera.
    P75: Cette personne remanie son travail jusqu'à ce que les experts du domaine soient obligés de le juger excellent.
    P76: Cette personne observe les jeûnes et les fêtes de ses aïeux, même à l'étranger.
    P77: Cette personne monte dans un train sans savoir où il va, en espérant être surprise.
    P78: Cette personne milite pour les droits d'une minorité à laquelle elle n'appartient pas.
    P79: Cette personne achète des choses coûteuses pour que les autres voient jusqu'où elle s'est élevée.
    P80: Cette personne se retient de faire une plaisanterie s'il y a le moindre risque que cela agace quelqu'un.
    P81: Devant une page blanche, cette personne préfère de loin qu'on lui dise quoi y mettre.
    P82: Cette personne se dispense des bilans de santé et des séances d'information sur la sécurité, en se disant que tout ira bien.
    P83: Pour cette personne, un après-midi passé uniquement à s'amuser est un après-midi perdu.
    P84: Cette personne abandonne une amitié dès que celle-ci commence à lui coûter plus qu'elle ne lui apporte.
    P85: Cette personne est au même niveau depuis des années et n'éprouve aucune envie d'aller plus loin.
    P86: Cette personne ne voit aucune raison de faire une chose simplement parce que les générations passées l'ont toujours faite.
    P87: Cette personne pourrait suivre la même routine quotidienne pendant dix ans sans jamais s'ennuyer.
    P88: Cela ne dérange pas cette personne que certains groupes de la société soient moins bien traités que d'autres.
    P89: Cette personne ne se soucie ni du rang, ni des titres, ni d'être placée à la table d'honneur.
    P90: Cela ne dérange pas cette personne d'être celle dont les voisins désapprouvent la conduite.
    P91: Cette personne invente des histoires, des mélodies ou des gadgets juste pour voir où mène une idée.
    P92: Cette personne choisit un logement surtout parce que le quartier est calme et sans délinquance.
    P93: Cette personne ne manque jamais une fête, un festin ou toute autre occasion de passer un bon moment.
    P94: Cette personne cuisine des portions en plus pour un ami proche qui traverse un mois difficile.
    P95: Cette personne tient une liste de qualifications à obtenir et les coche année après année.
    P96: Cette personne donne à un enfant le prénom d'un ancêtre, comme sa famille le fait depuis des siècles.
    P97: Cette personne se lance dans un loisir entièrement nouveau tous les deux ou trois mois pour que la vie reste palpitante.
    P98: Cette personne écoute avec attention les gens dont le mode de vie est très différent du sien.
    P99: Cette personne travaille à bâtir une fortune assez grande pour que d'autres dépendent d'elle.
    P100: Cette personne fait ce que demandent ses parents et ses aînés, et veille à ne jamais répliquer.
    P101: Cette personne n'a aucune envie de découvrir comment les choses fonctionnent ni pourquoi elles sont ainsi.
    P102: Cela ne dérange pas cette personne de vivre là où des troubles ou des désordres peuvent éclater d'un jour à l'autre.
    P103: Cette personne se soucie peu qu'un lit soit moelleux ou qu'une pièce soit agréable.
    P104: Cette personne remarque ou demande rarement comment vont les gens qui lui sont le plus proches.
    P105: Quand une tâche offre l'occasion d'exceller, cette personne en fait juste assez pour la terminer.
    P106: Cette personne laisse de côté les rites coutumiers quand elle célèbre une naissance ou un mariage.
    P107: Quand d'autres partent à l'aventure, cette personne n'a aucune envie de se joindre à eux.
    P108: Cette personne n'a pas la patience d'essayer de comprendre les gens aux croyances étrangères.
    P109: Cette personne ne tire aucune satisfaction de voir les autres faire ce qu'elle leur a dit de faire.
    P110: Cette personne passe souvent outre aux instructions de ceux qui ont autorité sur elle.
    P111: Cette personne fixe les buts de sa vie sans attendre que quelqu'un d'autre les lui suggère.
    P112: Cette personne veut un pays aux institutions stables, capable de repousser toute menace.
    P113: Cette personne paie un supplément pour le siège confortable, simplement parce qu'on y est tellement mieux.
    P114: Cette personne tient chaque promesse faite à ses proches, même quand celle-ci est devenue coûteuse.
    P115: Cette personne veut qu'on se souvienne d'elle comme de l'une des plus accomplies de son métier.
    P116: Cette personne apprend un artisanat ancien pour que la manière de faire de son peuple se perpétue.
    P117: Cette personne saute sur un projet audacieux précisément parce que nul ne sait comment il finira.
    P118: Cette personne veut qu'un enfant né n'importe où sur terre ait les mêmes chances que le sien.
    P119: Dans tout club, cette personne manœuvre pour obtenir la présidence et le dernier mot qui va avec.
    P120: Cette personne surveille ses manières en toute circonstance, pour ne donner à personne de motif de désapprobation.
