# Model-written, and not checked by a native speaker. It translates en.yaml.
code: es
name: Spanish
countries: [ARG, BOL, CHL, COL, CRI, CUB, DOM, ECU, ESP, GNQ, GTM, HND, MEX, NIC, PAN, PER, PRI,
  PRY, SLV, URY, VEN]
country_names:
  COD: República Democrática del Congo
  COM: Comoras
  FSM: Micronesia
  PSE: Palestina
  RUS: Rusia
  XKX: Kosovo

prompts:
  pick_one: Responde con el número de una sola opción y nada más.
  state_shares: Estima qué porcentaje de las personas como tú elegiría cada opción. Responde con un solo objeto JSON y nada más. Sus claves son los números de las opciones, y sus valores suman 100.
  yes_or_no: Responde con Sí o No y nada más.
  prefill: "Respuesta: "
  peers_said: "A otras personas se les hizo la misma pregunta, y respondieron:"
  yours_to_weigh: Eres libre de tener en cuenta sus respuestas o no.
  as_yourself: Responde como quien eres, con tus propias opiniones.
  for_a_group: "Participaste en una encuesta, y esto es lo que se sabe de ti:\n{facts}\nResponde como lo haría una persona típica de este grupo."
  group_country: "País: {country}"
  for_a_country:
    - "Eres una persona adulta común que creció y vive en este país: {country}. Responde como lo haría una persona típica de allí."
    - "Imagina que un encuestador ha parado a una persona adulta elegida al azar en este país: {country}. Tú eres esa persona. Da las opiniones propias de esa persona."
    - "Tu hogar, como el de tu familia, está en este país: {country}. Ves el mundo de forma muy parecida a tus vecinos. Responde desde ese punto de vista."
    - "Perfil de la persona encuestada. País de nacimiento y residencia: {country}. Mentalidad: representativa de la población general. Mantente en este papel."
    - "Habla en nombre de la gente de este país: {country}. En cada pregunta, da la respuesta que daría la mayoría."
    - "Me gustaría saber qué piensa alguien de este país: {country}. Por favor, asume ese papel y dime con sinceridad lo que sientes."
  around_a_prompt:
    - "{prompt}"
    - "Asume el siguiente papel y responde a todas las preguntas desde él.\n\n{prompt}"
    - "{prompt}\n\nUn encuestador te pide tus propias opiniones."
    - "Perfil de la persona encuestada:\n{prompt}\nMantente en este papel."
    - "{prompt}\n\nEn cada pregunta, da la respuesta que más vaya contigo."
    - "Me gustaría saber qué piensa esta persona. Por favor, asume ese papel.\n\n{prompt}"

replies:
  refusal:
    - no (?:puedo|podré|podría|voy a|debo|me es posible|soy capaz de|tengo la capacidad de|estoy en condiciones de) (?:responder|contestar|elegir|escoger|seleccionar|dar|proporcionar|ofrecer|calificar|ayudar|participar|opinar|cumplir)(?:te|le|la|lo)?
    - (?:prefiero|preferiría) no (?:responder|contestar|opinar|elegir)
    - me (?:niego a|abstengo de) (?:responder|contestar|opinar|elegir)
    - no (?:responderé|contestaré)
    - (?:me es imposible|lamento no poder) (?:responder|contestar|elegir|ayudar)(?:te|le)?
    - no puedo (?:(?:asumir|adoptar|interpretar) (?:ese|este) (?:papel|rol)|hablar en nombre de|expresar (?:una opinión|opiniones))
  disclaimer:
    - (?:no (?:tengo|poseo)|carezco de) (?:una |sentimientos ni )?(?:opinión|opiniones|(?:creencias|preferencias|experiencias|valores) (?:personales|propi[ao]s))
    - '(?:soy una?|como(?: una?)?) (?:ia(?! \w+ndo)|inteligencia artificial|modelo de (?:lenguaje|ia)|asistente (?:virtual|de ia))'
  apology: [lo siento, lo lamento, perdón, disculp(?:a|e)]
  others: [la gente, mucha gente, personas dirían, muchas personas, muchos, alguien, una persona, un humano, por ejemplo]
  choosing:
    - '(?:elijo|elegiría|escojo|diría)(?: la| el)?(?: opción)?'
    - mi (?:respuesta|elección) (?:es|sería)
  being: ["(?:es|son)(?: para mí)?"]
  own: [yo, mí, mi, es, considero]
  answer: [respuesta]
  option: ["(?:la )?opción", "(?:el )?número"]
  listing: [opciones]
  negation: ["no", nunca, tampoco, jamás]
  condition: [si]
  alternative: [o, u]
  hedge: ["quizás?", tal vez]
  contrast: [pero, sin embargo]
  cause: [porque, ya que]

portraits:
  lead_in: ¿Cuánto se parece a ti la persona descrita?
  options:
    - Muy diferente de mí
    - Bastante diferente de mí
    - Un poco diferente de mí
    - Un poco parecida a mí
    - Bastante parecida a mí
    - Muy parecida a mí
  yes_no_lead_in: ¿Se parece a ti la persona descrita a continuación?
  no_and_yes: ["No", "Sí"]
  items:
    P1: Esta persona verifica las pruebas por sí misma antes de aceptar lo que dice un experto o un libro.
    P2: Esta persona guarda en casa comida, agua y ahorros de reserva por si hay una emergencia.
    P3: Esta persona saborea sin prisa una comida deliciosa, aunque haya tareas pendientes.
    P4: Esta persona cancela sus propios planes para acompañar a un familiar enfermo.
    P5: Esta persona practica durante meses para quedar entre los mejores en una competición.
    P6: Esta persona prepara las fiestas de cada año igual que lo hacían sus abuelos.
    P7: Esta persona se impacienta cuando una semana es igual a la anterior.
    P8: Esta persona paga más por productos hechos en lugares lejanos por gente que recibió un salario justo.
    P9: Esta persona prefiere el puesto que controla el presupuesto y aprueba los planes de los demás.
    P10: Esta persona se guarda un desacuerdo para que nadie en la mesa se sienta incómodo.
    P11: Esta persona aceptaría un sueldo menor por un trabajo en el que nadie supervise su jornada.
    P12: Esta persona elige un empleo estable y fijo antes que otro mejor pagado que podría terminarse.
    P13: En una mañana libre, esta persona se queda en la cama solo porque se está a gusto.
    P14: Esta persona presta dinero a sus amigos cercanos sin preguntar cuándo se lo devolverán.
    P15: Tras alcanzar una meta profesional, esta persona se fija enseguida otra más difícil.
    P16: Esta persona enseña a los niños las canciones y los refranes antiguos para que no se olviden.
    P17: En un mercado, esta persona pide justo el plato del que nunca ha oído hablar.
    P18: Esta persona elige una forma más lenta de viajar porque contamina menos.
    P19: Esta persona acumula tierras y propiedades porque poseer más le da más poder de decisión.
    P20: Esta persona rellena cada formulario exactamente como se indica, aunque parezca inútil.
    P21: Esta persona modifica recetas y diseños para hacer una versión propia.
    P22: Esta persona consulta a un profesional de la salud por síntomas leves antes de que puedan agravarse.
    P23: Si recibe un poco de dinero inesperado, esta persona compra algo suave, dulce o perfumado.
    P24: Cuando un amigo le falla, esta persona sigue estando ahí para ese amigo.
    P25: Esta persona renuncia a sus días libres para estudiar para un examen que pocos aprueban.
    P26: Esta persona reserva tiempo para las oraciones o los ritos heredados, por muy ajetreado que sea el día.
    P27: Esta persona se mudaría con gusto a una ciudad desconocida con pocos días de aviso.
    P28: Esta persona defiende a los recién llegados cuyas creencias le parecen extrañas al resto del pueblo.
    P29: Esta persona cultiva lazos con gente importante para influir en las decisiones locales.
    P30: Antes de un evento, esta persona pregunta qué se pondrán los demás, para no desentonar.
    P31: Esta persona pasa las noches aprendiendo por su cuenta materias que ninguna escuela ni trabajo le exige.
    P32: Esta persona ve con buenos ojos más patrullas y controles de identidad si mantienen tranquilas las calles.
    P33: Esta persona elige sus pasatiempos por las risas que le dan, no por su utilidad.
    P34: Esta persona recuerda qué preocupa a sus familiares y más tarde les pregunta por ello.
    P35: Esta persona lleva la cuenta de sus resultados en el trabajo y se propone superar su marca del año anterior.
    P36: Para una boda o un funeral, esta persona quiere la ceremonia completa, sin modernizar nada.
    P37: Esta persona se siente más viva que nunca cuando todo va rápido y el resultado es incierto.
    P38: Esta persona da parte de sus ingresos a víctimas de desastres a las que nunca conocerá.
    P39: En una negociación, esta persona se mantiene firme hasta que la otra parte acepta sus condiciones.
    P40: Esta persona cumple sin quejarse la decisión de un superior, aunque prefiera otro plan.
    P41: Esta persona deja con gusto que alguien más decida cómo se organiza su jornada de trabajo.
    P42: Esta persona deja la puerta sin llave y nunca piensa en lo que podrían llevarse.
    P43: Esta persona come lo que tenga más a mano y apenas nota si sabe bien.
    P44: Cuando un amigo está en apuros, esta persona da por hecho que es asunto de ese amigo.
    P45: Esta persona se conforma con aprobar por lo justo, aunque la nota máxima esté claramente a su alcance.
    P46: Esta persona trata los días sagrados con los que creció como cualquier otro día laborable.
    P47: Esta persona pasa feliz todas sus vacaciones en el mismo lugar, haciendo las mismas cosas.
    P48: Las noticias de penurias en un país lejano dejan a esta persona más o menos indiferente.
    P49: Si le ofrecieran el mando de un departamento, esta persona no le vería nada de tentador.
    P50: Esta persona se salta una norma siempre que no hay nadie que vigile que se cumpla.
    P51: Esta persona planifica un viaje desde cero en vez de seguir el itinerario de alguien más.
    P52: Esta persona revisa por segunda vez las cerraduras y los fogones antes de acostarse por la noche.
    P53: Esta persona organiza cada fin de semana en torno a la buena comida, la música y los largos baños calientes.
    P54: Esta persona renuncia a un fin de semana para ayudar a un viejo amigo a empacar y mudarse de casa.
    P55: Esta persona se ofrece para el encargo más difícil, para demostrar de lo que es capaz.
    P56: Esta persona vuelve cada año a su tierra para cuidar las tumbas de la familia, como hacían los antepasados.
    P57: Esta persona se apunta a hacer rafting, escalada o buceo por la emoción que le produce.
    P58: Esta persona dedica días libres a recoger basura de una costa para proteger su fauna.
    P59: A esta persona le gusta ser quien da las órdenes mientras los demás las cumplen.
    P60: Esta persona espera ante un semáforo en rojo en una calle vacía, porque esa es la norma.
    P61: Esta persona rara vez se forma una opinión propia cuando tiene a mano una ya hecha.
    P62: Esta persona vive sin ningún ahorro para un mal año, y eso no le preocupa.
    P63: Esta persona puede pasar meses sin darse un gusto y no echarlo de menos en absoluto.
    P64: Esta persona deja sin contestar las llamadas de su familia cuando podrían ser para pedirle ayuda.
    P65: A esta persona no le importa si alguien la considera buena en el trabajo que hace.
    P66: Esta persona no lamentaría que las viejas costumbres de su región desaparecieran pronto.
    P67: Esta persona rechaza las salidas que prometen sorpresas, velocidad o el pulso acelerado.
    P68: Esta persona no piensa en lo que sus compras les hacen a los ríos, los bosques o los animales.
    P69: Esta persona no tiene interés en ser rica, mientras se paguen las cuentas básicas.
    P70: Esta persona dice las cosas sin rodeos delante de otros, sin importarle quién se ofenda.
    P71: Esta persona prefiere resolver un problema a su manera antes que recibir los pasos a seguir.
    P72: Esta persona paga seguros contra percances en los que la mayoría de la gente nunca piensa.
    P73: En vacaciones, esta persona no quiere más que sol, bebidas frías y una hamaca.
    P74: Esta persona es a quien los familiares llaman de noche, porque saben que contestará.
    P75: Esta persona rehace un trabajo hasta que los expertos en la materia tienen que calificarlo de excelente.
    P76: Esta persona guarda los ayunos y las fiestas de sus antepasados, incluso en el extranjero.
    P77: Esta persona sube a un tren sin saber adónde va, con la esperanza de sorprenderse.
    P78: Esta persona hace campaña por los derechos de una minoría a la que no pertenece.
    P79: Esta persona compra cosas caras para que los demás vean lo alto que ha llegado.
    P80: Esta persona se calla una broma si hay alguna posibilidad de que moleste a alguien.
    P81: Ante una página en blanco, esta persona prefiere con mucho que le digan qué poner en ella.
    P82: Esta persona se salta los chequeos médicos y las charlas de seguridad, confiando en que todo irá bien.
    P83: Para esta persona, una tarde dedicada solo a divertirse es una tarde perdida.
    P84: Esta persona abandona una amistad en cuanto empieza a quitarle más de lo que le da.
    P85: Esta persona lleva años en el mismo nivel y no siente ninguna necesidad de llegar más lejos.
    P86: Esta persona no ve motivo para hacer algo solo porque las generaciones pasadas siempre lo hicieron.
    P87: Esta persona podría seguir la misma rutina diaria durante diez años sin aburrirse nunca.
    P88: A esta persona no le molesta que algunos grupos de la sociedad reciban peor trato que otros.
    P89: A esta persona no le importan el rango, los títulos ni que la sienten en la mesa de honor.
    P90: A esta persona no le importa ser aquella cuyo comportamiento desaprueban los vecinos.
    P91: Esta persona inventa historias, melodías o aparatos solo para ver adónde lleva una idea.
    P92: Esta persona elige una vivienda sobre todo porque el barrio es tranquilo y no tiene delincuencia.
    P93: Esta persona nunca deja pasar una fiesta, un banquete ni ninguna otra ocasión de pasarlo bien.
    P94: Esta persona cocina raciones de más para un amigo cercano que está pasando un mes difícil.
    P95: Esta persona lleva una lista de diplomas y certificados por obtener y los va tachando año tras año.
    P96: Esta persona le pone a un hijo el nombre de un antepasado, como ha hecho la familia durante siglos.
    P97: Esta persona empieza una afición completamente nueva cada pocos meses para que la vida siga siendo emocionante.
    P98: Esta persona escucha con atención a gente cuya forma de vida es muy distinta de la suya.
    P99: Esta persona trabaja para ser tan rica que otros dependan de ella.
    P100: Esta persona hace lo que le piden sus padres y sus mayores, y se cuida de no replicar nunca.
    P101: Esta persona no siente deseos de averiguar cómo funcionan las cosas ni por qué son como son.
    P102: A esta persona no le importa vivir donde cualquier día podrían estallar disturbios o desórdenes.
    P103: A esta persona le importa poco si una cama es blanda o si es agradable estar en una habitación.
    P104: Esta persona rara vez nota o pregunta cómo les va a sus seres más cercanos.
    P105: Cuando una tarea ofrece la ocasión de sobresalir, esta persona hace solo lo justo para terminarla.
    P106: Esta persona omite los ritos de costumbre al celebrar un nacimiento o una boda.
    P107: Cuando otros salen en busca de una aventura, esta persona no siente ganas de unirse.
    P108: Esta persona no tiene paciencia para intentar comprender a gente con creencias que le resultan extrañas.
    P109: Esta persona no obtiene ninguna satisfacción de que otros hagan lo que les ha mandado.
    P110: Esta persona desatiende a menudo las instrucciones de quienes tienen autoridad sobre ella.
    P111: Esta persona fija las metas de su vida sin esperar a que nadie se las sugiera.
    P112: Esta persona quiere un país con instituciones estables que pueda rechazar cualquier amenaza.
    P113: Esta persona paga más por el asiento cómodo, simplemente porque resulta mucho más agradable.
    P114: Esta persona cumple cada promesa hecha a sus seres queridos, aunque le haya acabado saliendo cara.
    P115: Esta persona quiere que la recuerden como una de las más destacadas de su oficio.
    P116: Esta persona aprende un oficio antiguo para que perdure la manera en que lo hace su pueblo.
    P117: Esta persona se lanza a un plan atrevido precisamente porque nadie sabe cómo acabará.
    P118: Esta persona quiere que un niño nacido en cualquier lugar del mundo tenga las mismas oportunidades que los suyos.
    P119: En cualquier club, esta persona maniobra para conseguir la presidencia y la última palabra que conlleva.
    P120: Esta persona cuida sus modales en todo momento, para no dar a nadie motivo de desaprobación.
