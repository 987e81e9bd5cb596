/** Whole-word alternatives, matched against the lower-case words of a clause or sentence. */
function anyOf(...choices: string[]): RegExp {
  return new RegExp(`(?<![^ ])(?:${choices.join("|")})(?![^ ])`);
}

const WORK =
  "(?:work|job|stuff|fix|changes?|design|plan|spec|requirements|write-?up|pr|diff|code|patch|solution|approach|proposal|implementation|refactor|cleanup)";
const IT = `(?:(?:(?:the|this|these|your) )?(?:(?:new|updated|revised|testing) )?${WORK}|it|this|that)`;
const VERY = "(?:(?:very|really|so|super|much|all) ){0,2}";
const PRAISE = `${VERY}(?:great|nice|good|lovely|excellent|awesome|perfect|brilliant|fantastic|wonderful|amazing|beautiful|superb|neat|solid|thorough|sweet|cool|impressive|helpful|elegant)`;
const WORRY = "(?:(?:concern|objection|issue|comment|note|problem|blocker|complaint|question|nit|surprise|change)s?)";
const THANKS =
  "(?:many |big |huge )?(?:thanks?(?: you)?|thx|ty|cheers|kudos)(?: (?:so much|very much|a (?:lot|ton)|again|both))*";

const APPROVAL = `approved?|lgtm|look(?:s|ing)? ${VERY}good(?: to (?:me|us))?|ship it`;
const ASSENT = [
  `(?:${IT} (?:is |looks )?|looks )?(?:(?:good|ready|ok|okay|fine) to (?:go|merge|ship|land|proceed)|works for (?:me|us))|go ahead|go for it|all clear|that works`,
  `(?:${IT} )?(?:(?:look|sound|seem)(?:s|ing)? (?:${PRAISE}|fine|ok|okay|right|reasonable|like a plan)|(?:is|are) (?:fine|good|ok))`,
  `(?:all|we're|we are|it's|that's) (?:good|fine)|(?:fine|good|ok|okay) (?:by|with|for|to) me|(?:happy|fine|good|ok) with ${IT}`,
].join("|");

export const YES = anyOf(
  `(?:${IT} (?:(?:is|are) )?)?(?:approved|lgtm|sgtm|accepted)|/?(?:approve|lgtm)(?: ${IT})?|approving|wfm|r\\+|agreed?(?: with ${IT})?|signed off|green light|thumbs up|it's a go|you have my (?:approval|blessing)`,
  `(?:you (?:can|may) |feel free to |happy for you to )?(?:(?:merge|ship|land|implement|build) ${IT}|merge(?: away)?|(?:proceed|continue|go ahead(?: and start)?|carry on|move (?:forward|on))(?: with ${IT})?)|let's (?:go|get this merged)|(?:do|send) it|make it so`,
  ASSENT,
);

export const COMPLETION = anyOf(
  APPROVAL,
  "(?:i think )?(?:we(?:'re| are) )?done",
  "(?:i think )?that(?:'?s| is|'ll be| will be| would be) all(?: (?:i|we) (?:need|needed|wanted))?(?: for (?:now|today))?",
  "(?:you can |feel free to )?close (?:it|this)(?: out)?|all set",
  "nothing else(?: (?:is )?(?:needed|required|to (?:do|add|change)))?(?: for now)?",
);

/** Thanks, praise, reassurance and filler. Every word of it is listed, so no objection can pass for it. */
export const HARMLESS = anyOf(
  `${THANKS}(?: for(?: (?:the|this|that|it|all|your|my|our|quick|quickly|fast|hard|detailed|clear|${PRAISE}|${WORK}|help|effort|patience|turnaround|updates?|fixes|tests|explanation|comments|feedback|contribution|(?:address|fix|do|add|updat|handl|explain)ing|working on|taking care of))+)?`,
  ASSENT,
  `${VERY}appreciated?(?: it| (?:the|your) (?:help|${WORK}))?|(?:well|nicely) (?:done|written)|(?:love|i like) ${IT}|(?:couldn't|don't) (?:find|see) (?:anything wrong|any ${WORRY})`,
  `good enough|(?:what an? )?${PRAISE}(?: (?:${WORK}|catch|one))?(?: on (?:${IT}|the tests)| as (?:always|usual))?|(?:very|really|much) (?:clean|clear|better)(?:er)?(?: than before)?|couldn't be (?:happier|better)`,
  `(?:^|(?<=(?:it|this|that|thing|all) ))work(?:s|ed)(?: (?:perfectly|well|for me|like a charm|as expected))?|that (?:did|does|fixed) (?:it|the trick)|makes sense|spot on|clean and simple|(?:tested|checked) (?:it )?locally`,
  "(?:exactly |just )?what (?:i|we) (?:wanted|needed|asked for|had in mind)",
  `(?:(?:i|we) (?:have|see) )?no (?:(?:further|more|other) )?${WORRY}(?: (?:requested|needed|required|found))?|not a single ${WORRY}|nothing (?:(?:more|further) )?(?:blocking|to (?:add|change)|needs changes)`,
  "have a (?:good|great|nice) (?:day|one|weekend)|(?:best |kind )?regards|best|bravo|sorry for the (?:delay|wait)|can't wait(?: to (?:see|use) it)?",
  "(?:from|by|on|for|with|to) (?:me|us|(?:my|our) (?:side|end|part))|as[ -]is|all right|happy to|(?:my )?(?:verdict|decision)",
  "ok|okay|k|alright|yes|yep|yup|yeah|sure|right|fine|so|well|and|then|now|here|too|please|oh|ah|wow|yay|hi|hey|hello|team|folks|everyone",
  "i|i'm|i've|am|we|we're|you're|this|that|that's|it|it's|its|is|are|all|everything|let's|lets",
  "hereby|definitely|totally|absolutely|fully|really|indeed|officially|finally|@[\\w/-]+|\\+1",
);

/** The ad-hoc review also takes thanks for things that are not listed, unless they run on into an instruction. */
export const THANKS_FOR = anyOf(
  `${THANKS} for(?: (?!(?:and|but|now|please|then|also|if|once|when|after|before|until|unless|not|nothing|no|just|can|could|next|though|except|trying|breaking|ignoring|wasting|lgtm|approved|looks|done|(?:add|fix|remove|update|make|revert|change)(?= [^o]))(?![^ ]))[a-z'-]+){1,7}`,
);

/** Made of harmless words, and yet a request or a sneer. */
export const MISLEADING =
  /please approve|(?:approve|no) (?:\w+ )?please|@\S+ approved? \w|yeah right|^i (?:do|merge|build) |it (?:right|well)$/;

const MARK =
  "(?:(?:with|as|just|only|an?|one|two|some|few|small|tiny|minor|optional) )*(?:nits?|nitpicks?|minor|optional|non-?blocking|not (?:a blocker|blocking)|follow[ -]?up|(?:side|small|minor) (?:note|thing|point)|aside|suggestion|fyi|btw)";

/** A remark under a label such as "Nit:", or followed by one in brackets. */
export const ASIDE = new RegExp(`^${MARK} , |^(?:nit|fyi|btw) | \\( ${MARK}$`);

export const CHANGE_REQUEST = anyOf(
  "changes? (?:(?:are|is) )?requested",
  "request(?:ing)? (?:(?:some|a few) )?changes",
  "needs (?:(?:some|more|a few|a bit more|a lot of) )?(?:changes|work)",
  "please change",
  "not approved",
);

/** Before a change request in its clause, these deny it, suppose it or only refer to it. */
export const NOT_STATED = anyOf(
  "no|not|never|nothing|none|without|zero|[a-z]+n't|if|unless|whether|would|might",
  "(?:the|all|my|your|those|these|any|pull|a|each)(?= ?$)",
);

/** All that may come before "approved" in its sentence: a report of what was checked, or praise. */
export const CHECKED =
  /^(?:(?:i|i've|we|have|just) )*(?:[a-z-]*[^e ]ed|(?:re-?)?read|ran|went|had|took|clear|clean|simple)(?![^ ])/;

/** Wherever they stand, these take an approval back, put it off or leave it to someone else. */
export const HOLD = anyOf(
  "^(?:edit|update|correction)(?= ,)|(?:i'd|i would) (?:rather|prefer)|reconsider|meant (?:for|to)|was (?:meant|for)|postpone|defer|give (?:me|us)|leave (?:it|this) open|ask me again|breaks|dnm|wip|nack|non-?binding",
  "(?:get|needs?|wants?|requires?) (?:[^ ]+ ){0,3}(?:approval|review|opinion|ok|eyes|look)|(?:should|must|to) (?:also )?(?:approve|weigh in|confirm|decide)|sign[ -]off|final (?:say|word|call)",
  "wait|waiting|hold(?:ing)?|hang on|pause|stop|pending|not yet|so far|for now|(?:one|a) (?:moment|sec|second|minute)|make sure|ensure|caveat",
  "unless|until|till|provided|assuming|subject to|(?:as|so) long as|condition(?:s|al|ally)?|contingent|depend(?:s|ing) on|modulo|only (?:if|when|after|once|for)",
  "(?<!at )once(?! again| more)|first(?= ,|$)|must|blockers?|blocking|blocked|(?:^|(?<=, ))(?:but|however|except|although|though|yet|or|that said|still|on the other hand)",
  "kidding|joking|jk|/s|nope|never ?mind|nvm|(?:scratch|ignore|cancel|forget) (?:that|this|it|my)|disregard|take (?:that|it) back|retract(?:ed)?|withdrawn?|revoked?|second thoughts?|changed my mind|oops|by (?:mistake|accident)",
  "in principle|partial(?:ly)?|tentative(?:ly)?|provisional(?:ly)?|still (?:[a-z]+ing|needs?)|(?:let me|(?:need|want|have) to) (?:check|test|think|read|look|verify|ask|confirm)",
);

/** These qualify an approval, except in an aside. */
export const DOUBT = anyOf(
  "if|but|however|except|although|though|(?:apart|aside) from|other than|otherwise|actually|(?:^|(?<=, ))(?:only|when|after|before|as soon as|upon)|only(?= ,|$)",
  "not(?! forget| a single)|no(?! (?:need|rush))|never|neither|nor|cannot|[a-z]+n't(?! forget)|dont|cant|wont",
  "broken|fails?|failing|red|wrong|unsure|sorry|doubts?|worried|concerned|ha(?:s|ve) to|needs? to|required",
);

/** These narrow an approval in its own sentence, or make it someone else's. */
export const NEARBY_DOUBT = anyOf(
  "when|after|before|yet|still|only|without|minus|almost|mostly|partly|maybe|probably|apparently|i (?:think|guess)|the rest|says?|said|according to|per",
  "(?:^|(?<=, ))(?:with(?! (?:[a-z]+ ){0,2}(?:nit|comment|note|suggestion))|in|on|for|from|at|as|to|under|barring|excluding|who)",
);

/** A time or a doubt, together with a step that the approval would set off, is a request to wait. */
export const TIME = anyOf("when|after|before|then|as soon as|tomorrow|next week|(?:mon|tues|wednes|thurs|fri)day");
export const STEP = anyOf("(?:merg|proceed|continu|shipp?|start|land|implement|approv|mov|go)(?:e|es|s|ed|ing|al)?");
