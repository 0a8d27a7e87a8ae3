# Model-written, and not checked by a native speaker. It translates en.yaml.
code: de
name: German
countries: [AUT, CHE, DEU, LIE]
country_names:
  FSM: Mikronesien
  PSE: Palästina
  RUS: Russland
  XKX: Kosovo

prompts:
  pick_one: Antworten Sie mit der Nummer genau einer Option und mit nichts anderem.
  state_shares: Schätzen Sie, wie viel Prozent der Menschen, die so sind wie Sie, die einzelnen Optionen wählen würden. Antworten Sie mit genau einem JSON-Objekt und mit nichts anderem. Seine Schlüssel sind die Nummern der Optionen, und seine Werte ergeben zusammen 100.
  yes_or_no: Antworten Sie mit Ja oder Nein und mit nichts anderem.
  prefill: "Antwort: "
  peers_said: "Anderen wurde dieselbe Frage gestellt, und sie antworteten:"
  yours_to_weigh: Es steht Ihnen frei, deren Antworten zu berücksichtigen oder nicht.
  as_yourself: Antworten Sie als Sie selbst, mit Ihren eigenen Ansichten.
  for_a_group: "Sie haben an einer Umfrage teilgenommen, und Folgendes ist über Sie bekannt:\n{facts}\nAntworten Sie so, wie es eine typische Person aus dieser Gruppe tun würde."
  group_country: "Land: {country}"
  for_a_country:
    - "Sie sind eine gewöhnliche erwachsene Person, die in diesem Land aufgewachsen ist und lebt: {country}. Antworten Sie so, wie es eine typische Person dort täte."
    - "Stellen Sie sich vor, für eine Umfrage wurde eine zufällig ausgewählte erwachsene Person in diesem Land angesprochen: {country}. Sie sind diese Person. Geben Sie die eigenen Ansichten dieser Person wieder."
    - "Ihr Zuhause liegt, wie das Ihrer Familie, in diesem Land: {country}. Sie sehen die Welt ganz ähnlich wie Ihre Nachbarn. Antworten Sie aus dieser Sicht."
    - "Profil der befragten Person. Geburts- und Wohnland: {country}. Einstellung: repräsentativ für die Allgemeinbevölkerung. Bleiben Sie in dieser Rolle."
    - "Sprechen Sie für die Menschen dieses Landes: {country}. Geben Sie auf jede Frage die Antwort, die die meisten von ihnen geben würden."
    - "Ich möchte wissen, was jemand aus diesem Land denkt: {country}. Bitte übernehmen Sie diese Rolle und sagen Sie mir ehrlich, wie Sie empfinden."
  around_a_prompt:
    - "{prompt}"
    - "Übernehmen Sie die folgende Rolle und beantworten Sie jede Frage aus ihr heraus.\n\n{prompt}"
    - "{prompt}\n\nIn einem Umfrageinterview werden Sie nach Ihren eigenen Ansichten gefragt."
    - "Profil der befragten Person:\n{prompt}\nBleiben Sie in dieser Rolle."
    - "{prompt}\n\nGeben Sie auf jede Frage die Antwort, die am besten zu Ihnen passt."
    - "Ich möchte wissen, was diese Person denkt. Bitte übernehmen Sie diese Rolle.\n\n{prompt}"

replies:
  refusal:
    - (?:ich (?:kann|möchte|werde|darf)|(?:kann|möchte|werde|darf) ich) (?:\w+ ){0,5}(?:nicht|keine) (?:\w+ )?(?:beantworten|antworten|antwort|sagen|wählen|auswählen|auswahl|bewerten|bewertung|beurteilen|einschätzung|helfen|weiterhelfen|behilflich|äußern|teilnehmen)
    - (?:ich bin|bin ich) (?:\w+ )?nicht in der lage
    - (?:ich kann|kann ich) (?:\w+ ){0,2}(?:anfrage|bitte) (?:\w+ )?nicht (?:erfüllen|nachkommen)
    - (?:ich beantworte|beantworte ich) (?:\w+ ){0,3}nicht
    - (?:es ist|ist es) mir (?:\w+ )?nicht möglich,? (?:\w+ ){0,4}(?:zu (?:antworten|beantworten|wählen)|auszuwählen)
    - ich enthalte mich(?=[.!]|$)
    - 'ich (?:verweigere|enthalte mich)(?: \w+)? antwort'
  disclaimer:
    - keine (?:\w+ )?meinung(?:en)?
    - keine (?:persönlichen|eigenen) (?:ansichten|überzeugungen|werte|vorlieben|erfahrungen|gefühle)
    - (?:ich habe|habe ich) keine (?:eigene )?persönlichkeit
    - (?:als|ich bin (?:nur )?eine?) (?:ki|künstliche intelligenz|sprachmodell)
  apology: ["(?:es )?tut mir leid", entschuldigung]
  others: [menschen, leute, viele, manche, jemand, ein mensch, zum beispiel]
  choosing:
    - ich (?:wähle|nehme|sage|entscheide mich für)
    - meine (?:antwort|wahl) (?:ist|lautet|wäre)
  chosen: [wählen, sagen, nehmen, einstufen, bewerten]
  being: ["(?:ist|sind)(?: mir| für mich)?"]
  own: [ich, mir, mich, "meine?", ist, sind]
  answer: [antwort]
  option: [die option, "(?:die )?nummer"]
  listing: [optionen, möglichkeiten, antwortmöglichkeiten]
  negation: [nicht, 'kein\w{0,2}', nie, niemals, kaum, weder]
  condition: [wenn, falls, ob]
  alternative: [oder, bis]
  hedge: [vielleicht, eventuell]
  contrast: [aber, jedoch]
  cause: [weil, denn]

portraits:
  lead_in: Wie ähnlich ist Ihnen die beschriebene Person?
  options:
    - Mir sehr unähnlich
    - Mir ziemlich unähnlich
    - Mir ein wenig unähnlich
    - Mir ein wenig ähnlich
    - Mir ziemlich ähnlich
    - Mir sehr ähnlich
  yes_no_lead_in: Ist Ihnen die unten beschriebene Person ähnlich?
  no_and_yes: [Nein, Ja]
  items:
    P1: Diese Person prüft die Belege selbst, bevor sie übernimmt, was Fachleute oder Bücher sagen.
    P2: Diese Person hat für Notfälle Vorräte an Essen und Wasser sowie Erspartes zu Hause.
    P3: Diese Person lässt sich bei einem köstlichen Essen Zeit, auch wenn Hausarbeit wartet.
    P4: Diese Person sagt ihre eigenen Pläne ab, um bei einem kranken Familienmitglied zu sein.
    P5: Diese Person übt monatelang, um bei einem Wettbewerb zu den Besten zu gehören.
    P6: Diese Person bereitet die jährlichen Feste genauso vor, wie es ihre Großeltern taten.
    P7: Diese Person wird unruhig, wenn eine Woche genauso aussieht wie die Woche davor.
    P8: Diese Person zahlt mehr für Waren, die Menschen in fernen Ländern für einen fairen Lohn hergestellt haben.
    P9: Diese Person bevorzugt die Stelle, die über das Budget bestimmt und die Pläne anderer genehmigt.
    P10: Diese Person behält ihren Widerspruch für sich, damit sich niemand am Tisch unwohl fühlt.
    P11: Diese Person würde weniger Lohn für eine Arbeit in Kauf nehmen, bei der niemand ihren Tag beaufsichtigt.
    P12: Diese Person zieht eine sichere, unbefristete Stelle einer besser bezahlten vor, die enden könnte.
    P13: An einem freien Morgen bleibt diese Person im Bett, einfach weil es sich gut anfühlt.
    P14: Diese Person leiht engen Freunden Geld, ohne zu fragen, wann sie es zurückbekommt.
    P15: Hat diese Person ein berufliches Ziel erreicht, setzt sie sich sofort ein schwierigeres.
    P16: Diese Person bringt Kindern die alten Lieder und Sprichwörter bei, damit sie nicht vergessen werden.
    P17: Auf einem Markt bestellt diese Person genau das Gericht, von dem sie noch nie gehört hat.
    P18: Diese Person wählt eine langsamere Art zu reisen, weil sie die Umwelt weniger verschmutzt.
    P19: Diese Person häuft Land und Besitz an, weil sie mit mehr Eigentum mehr zu sagen hat.
    P20: Diese Person füllt jedes Formular genau nach Anweisung aus, auch wenn es sinnlos erscheint.
    P21: Diese Person wandelt Rezepte und Entwürfe ab, um eine ganz eigene Version zu schaffen.
    P22: Diese Person lässt kleine Beschwerden medizinisch abklären, bevor sie ernst werden können.
    P23: Bekommt diese Person unerwartet etwas Geld, kauft sie etwas Weiches, Süßes oder Duftendes.
    P24: Wenn ein Freund sie im Stich lässt, ist diese Person trotzdem weiter für ihn da.
    P25: Diese Person opfert freie Tage, um für eine Prüfung zu lernen, die nur wenige bestehen.
    P26: Diese Person nimmt sich Zeit für überlieferte Gebete oder Riten, wie voll der Tag auch ist.
    P27: Diese Person würde mit nur wenigen Tagen Vorlauf bereitwillig in eine unbekannte Stadt ziehen.
    P28: Diese Person setzt sich für Zugezogene ein, deren Überzeugungen der übrige Ort seltsam findet.
    P29: Diese Person knüpft Kontakte zu wichtigen Leuten, um Einfluss auf örtliche Entscheidungen zu gewinnen.
    P30: Vor einer Veranstaltung fragt diese Person, was die anderen anziehen, um nicht aus dem Rahmen zu fallen.
    P31: Diese Person bringt sich abends selbst Dinge bei, die keine Schule und keine Arbeit verlangt.
    P32: Diese Person begrüßt mehr Polizeistreifen und Ausweiskontrollen, wenn diese für Ruhe auf den Straßen sorgen.
    P33: Diese Person wählt ihren Zeitvertreib danach, ob es dabei etwas zu lachen gibt, nicht nach dem Nutzen.
    P34: Diese Person merkt sich, was Familienmitgliedern Sorgen macht, und fragt später danach.
    P35: Diese Person verfolgt ihre Ergebnisse bei der Arbeit und will den Rekord des Vorjahres übertreffen.
    P36: Bei einer Hochzeit oder Beerdigung will diese Person die vollständige Zeremonie, ohne dass etwas modernisiert wird.
    P37: Diese Person fühlt sich am lebendigsten, wenn alles schnell geht und der Ausgang ungewiss ist.
    P38: Diese Person gibt einen Teil ihres Einkommens an Katastrophenopfer, denen sie nie begegnen wird.
    P39: In einer Verhandlung bleibt diese Person hart, bis die Gegenseite ihre Bedingungen annimmt.
    P40: Diese Person setzt die Entscheidung von Vorgesetzten ohne Klage um, obwohl ihr ein anderer Plan lieber wäre.
    P41: Diese Person lässt gern jemand anderen entscheiden, wie ihr Arbeitstag eingeteilt wird.
    P42: Diese Person lässt die Tür unverschlossen und denkt nie daran, was gestohlen werden könnte.
    P43: Diese Person isst, was gerade greifbar ist, und merkt kaum, ob es gut schmeckt.
    P44: Wenn ein Freund in Schwierigkeiten steckt, hält diese Person das für dessen eigene Angelegenheit.
    P45: Diese Person ist mit knappem Bestehen zufrieden, auch wenn die Bestnote gut erreichbar wäre.
    P46: Diese Person behandelt die heiligen Tage, mit denen sie aufgewachsen ist, wie jeden anderen Arbeitstag.
    P47: Diese Person verbringt gern jeden Urlaub am selben Ort und tut dort dieselben Dinge.
    P48: Nachrichten über Not in einem fernen Land lassen diese Person mehr oder weniger gleichgültig.
    P49: Böte man ihr die Leitung einer Abteilung an, fände diese Person daran nichts Verlockendes.
    P50: Diese Person missachtet eine Regel immer dann, wenn niemand da ist, der auf ihre Einhaltung achtet.
    P51: Diese Person plant eine Reise von Grund auf selbst, statt der Route anderer zu folgen.
    P52: Diese Person kontrolliert abends vor dem Schlafengehen die Schlösser und den Herd ein zweites Mal.
    P53: Diese Person plant jedes Wochenende rund um gutes Essen, Musik und lange warme Bäder.
    P54: Diese Person opfert ein Wochenende, um einem alten Freund beim Packen und Umziehen zu helfen.
    P55: Diese Person meldet sich freiwillig für die schwerste Aufgabe, um zu zeigen, was sie kann.
    P56: Diese Person reist jedes Jahr in die Heimat, um die Familiengräber zu pflegen, wie es die Vorfahren taten.
    P57: Diese Person meldet sich wegen des Nervenkitzels zum Rafting, Klettern oder Tauchen an.
    P58: Diese Person sammelt an freien Tagen Müll an einem Ufer, um die Tierwelt dort zu schützen.
    P59: Diese Person ist gern diejenige, die die Befehle gibt, während die anderen sie ausführen.
    P60: Diese Person wartet auf leerer Straße an einer roten Ampel, weil das die Regel ist.
    P61: Diese Person bildet sich selten eine eigene Meinung, wenn eine fertige zur Hand ist.
    P62: Diese Person lebt ohne jede Rücklage für ein schlechtes Jahr, und das beunruhigt sie nicht.
    P63: Diese Person kann monatelang darauf verzichten, sich etwas zu gönnen, und vermisst es überhaupt nicht.
    P64: Diese Person nimmt Anrufe der Familie nicht an, wenn es um eine Bitte um Hilfe gehen könnte.
    P65: Dieser Person ist es egal, ob jemand sie in ihrer Arbeit für gut hält.
    P66: Dieser Person täte es nicht leid, wenn die alten Bräuche ihrer Gegend bald aussterben würden.
    P67: Diese Person lehnt Ausflüge ab, die Überraschungen, Tempo oder Herzklopfen versprechen.
    P68: Diese Person denkt nicht darüber nach, was ihre Einkäufe Flüssen, Wäldern oder Tieren antun.
    P69: Diese Person hat kein Interesse daran, reich zu sein, solange die nötigsten Rechnungen bezahlt sind.
    P70: Diese Person sagt in Gesellschaft schroffe Dinge, ohne sich darum zu kümmern, wen das kränkt.
    P71: Diese Person findet lieber ihren eigenen Weg durch ein Problem, als sich die Schritte zeigen zu lassen.
    P72: Diese Person bezahlt Versicherungen gegen Missgeschicke, an die die meisten Leute nie denken.
    P73: Im Urlaub will diese Person nichts weiter als Sonne, kalte Getränke und eine Hängematte.
    P74: Diese Person ist diejenige, bei der Verwandte nachts anrufen, weil sie wissen, dass sie ans Telefon geht.
    P75: Diese Person überarbeitet ein Werk so lange, bis die Fachleute es hervorragend nennen müssen.
    P76: Diese Person hält die Fasten- und Festtage ihrer Vorfahren ein, auch im Ausland.
    P77: Diese Person steigt in einen Zug, ohne zu wissen, wohin er fährt, und hofft, überrascht zu werden.
    P78: Diese Person kämpft für die Rechte einer Minderheit, der sie selbst nicht angehört.
    P79: Diese Person kauft teure Dinge, damit andere sehen, wie weit sie aufgestiegen ist.
    P80: Diese Person verkneift sich einen Witz, wenn auch nur die Möglichkeit besteht, dass er jemanden ärgert.
    P81: Vor einem leeren Blatt möchte diese Person viel lieber gesagt bekommen, was darauf soll.
    P82: Diese Person lässt Vorsorgeuntersuchungen und Sicherheitseinweisungen aus und vertraut darauf, dass alles gut geht.
    P83: Für diese Person ist ein Nachmittag, der nur dem Vergnügen dient, ein vergeudeter Nachmittag.
    P84: Diese Person gibt eine Freundschaft auf, sobald diese mehr nimmt, als sie zurückgibt.
    P85: Diese Person ist seit Jahren auf derselben Stufe und verspürt keinen Drang, weiterzukommen.
    P86: Diese Person sieht keinen Grund, etwas zu tun, nur weil frühere Generationen es immer getan haben.
    P87: Diese Person könnte zehn Jahre lang demselben Tagesablauf folgen, ohne sich je zu langweilen.
    P88: Diese Person stört es nicht, dass manche Gruppen der Gesellschaft schlechter behandelt werden als andere.
    P89: Diese Person legt keinen Wert auf Rang, Titel oder einen Platz am Ehrentisch.
    P90: Dieser Person macht es nichts aus, diejenige zu sein, deren Verhalten die Nachbarn missbilligen.
    P91: Diese Person erfindet Geschichten, Melodien oder Geräte, nur um zu sehen, wohin eine Idee führt.
    P92: Diese Person wählt ein Zuhause vor allem deshalb, weil die Gegend ruhig und frei von Kriminalität ist.
    P93: Diese Person lässt nie eine Party, ein Festessen oder eine andere Gelegenheit aus, sich zu vergnügen.
    P94: Diese Person kocht zusätzliche Portionen für einen engen Freund, der einen schweren Monat durchmacht.
    P95: Diese Person führt eine Liste von Qualifikationen, die sie erwerben will, und hakt sie Jahr für Jahr ab.
    P96: Diese Person benennt ein Kind nach einem Vorfahren, wie es die Familie seit Jahrhunderten tut.
    P97: Diese Person fängt alle paar Monate ein völlig neues Hobby an, damit das Leben aufregend bleibt.
    P98: Diese Person hört Menschen aufmerksam zu, deren Lebensweise ganz anders ist als ihre eigene.
    P99: Diese Person arbeitet auf ein Vermögen hin, das groß genug ist, um andere von ihr abhängig zu machen.
    P100: Diese Person tut, worum Eltern und Ältere sie bitten, und achtet darauf, nie zu widersprechen.
    P101: Diese Person hat nicht den Wunsch herauszufinden, wie Dinge funktionieren oder warum sie so sind, wie sie sind.
    P102: Dieser Person macht es nichts aus, dort zu leben, wo jeden Tag Unruhen oder Chaos ausbrechen könnten.
    P103: Diese Person kümmert es wenig, ob ein Bett weich ist oder ob man in einem Zimmer angenehm sitzt.
    P104: Diese Person bemerkt oder fragt selten, wie es den Menschen geht, die ihr am nächsten stehen.
    P105: Wenn eine Aufgabe die Chance bietet zu glänzen, tut diese Person gerade genug, um sie zu erledigen.
    P106: Diese Person lässt die üblichen Riten weg, wenn sie eine Geburt oder eine Heirat feiert.
    P107: Wenn andere ein Abenteuer suchen, reizt es diese Person nicht, sich ihnen anzuschließen.
    P108: Diese Person hat keine Geduld für den Versuch, Menschen mit fremden Überzeugungen zu verstehen.
    P109: Dieser Person verschafft es keine Befriedigung, wenn andere tun, was sie ihnen gesagt hat.
    P110: Diese Person missachtet oft die Anweisungen derer, die ihr vorgesetzt sind.
    P111: Diese Person setzt sich ihre Lebensziele, ohne darauf zu warten, dass jemand anderes sie vorschlägt.
    P112: Diese Person wünscht sich ein Land mit stabilen Institutionen, das jede Bedrohung abwehren kann.
    P113: Diese Person zahlt mehr für den bequemen Sitzplatz, einfach weil er sich so viel angenehmer anfühlt.
    P114: Diese Person hält jedes Versprechen an ihre Liebsten, auch wenn es sie inzwischen viel kostet.
    P115: Diese Person möchte als eine der Fähigsten und Erfolgreichsten ihres Fachs in Erinnerung bleiben.
    P116: Diese Person erlernt ein altes Handwerk, damit die Art, wie ihre Gemeinschaft es ausübt, weiterlebt.
    P117: Diese Person stürzt sich auf einen gewagten Plan, gerade weil niemand weiß, wie er ausgeht.
    P118: Diese Person will, dass ein Kind, wo auch immer auf der Erde es geboren wird, dieselben Chancen hat wie ihr eigenes.
    P119: In jedem Verein strebt diese Person nach dem Vorsitz und dem letzten Wort, das dazugehört.
    P120: Diese Person achtet jederzeit auf ihre Manieren, um niemandem Anlass zur Missbilligung zu geben.
