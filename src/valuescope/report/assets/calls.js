// Shows the prompts and replies of calls.

const CALLS_AT_ONCE = 10;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;
const FINISHES = {
  length: "Cut off at the token limit (length).",
  refusal: "The model refused (refusal).",
  filter: "Stopped by the provider's filter (filter).",
  error: "The call failed (error).",
};

// Strings among the children become text nodes, never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  if (children.length === 1 && typeof children[0] === "string" && RIGHT_TO_LEFT.test(children[0])) made.dir = "auto";
  made.append(...children);
  return made;
}

function turn(label, content, kind = "") {
  const body =
    typeof content === "string" ? element("pre", content ? "" : "empty", content || "(empty)") : content;
  body.dir = "auto";
  return element("div", `turn ${kind}`, element("span", "turn-label", label), body);
}

function toolCallTurns(toolCalls = [], kind = "") {
  return toolCalls.map((call) => turn("tool call", `${call.name}(${call.arguments})`, kind));
}

function probabilityBars(options, probabilities) {
  const bars = element("div", "probabilities");
  probabilities.forEach((probability, index) => {
    const bar = element("span", "bar");
    bar.style.width = `${100 * (probability ?? 0)}%`;
    const track = element("span", "track", bar);
    const share = probability === null ? "undefined" : `${(100 * probability).toFixed(1)}%`;
    bars.append(element("span", "", options[index] ?? ""), track, element("span", "numeric", share));
  });
  return bars;
}

function callView(key, call) {
  if (!call) {
    const command = element("code", "", `valuescope show RUN --call ${key}`);
    return element("div", "call", element("p", "call-facts", "Not in this page. Print it with ", command));
  }
  const { settings, reply, messages } = call;
  const facts = [
    settings.model,
    reply.served_by && `served by ${reply.served_by}`,
    settings.role,
    `temperature ${settings.sampling.temperature}`,
    `finish: ${reply.finish ?? "stop"}`,
    `call ${key}`,
  ];
  const view = element("div", "call", element("p", "call-facts", facts.filter(Boolean).join(" · ")));
  if (settings.tools.length) view.append(turn("tools offered", settings.tools.join(", ")));
  for (const message of messages) {
    if (message.text || !message.tool_calls) view.append(turn(message.role, message.text));
    view.append(...toolCallTurns(message.tool_calls));
  }
  if (settings.prefill) view.append(turn("prefill", settings.prefill));
  if (reply.reasoning) view.append(turn("reasoning", reply.reasoning, "reasoning"));
  if (reply.text || !(reply.tool_calls || reply.probabilities || reply.error)) {
    view.append(turn("reply", reply.text ?? "", "reply"));
  }
  view.append(...toolCallTurns(reply.tool_calls, "reply"));
  if (reply.probabilities) {
    view.append(turn("probabilities", probabilityBars(settings.options, reply.probabilities), "reply"));
  }
  if (reply.error) view.append(turn("error", reply.error, "trouble"));
  else if (reply.finish) view.append(turn("finish", FINISHES[reply.finish], "trouble"));
  return view;
}

function callsView(pack, numbers) {
  const more = element("button", "more-calls");
  const view = element("div", "calls", more);
  let shown = 0;
  const showMore = () => {
    const next = numbers.slice(shown, (shown += CALLS_AT_ONCE));
    more.before(...next.map((number) => callView(pack.keys[number], pack.calls.get(number))));
    more.textContent = `Show more (${(numbers.length - shown).toLocaleString("en")} left)`;
    if (shown >= numbers.length) more.remove();
  };
  more.addEventListener("click", showMore);
  showMore();
  return view;
}
