//! Samples grammatical sentences from context-free grammars that are independent of the templates.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};
use treewright_deterministic::TemplateGrammar;

/// Blocks of productions, one `NONTERMINAL = ALTERNATIVE | ...` per line. A nonterminal starts with
/// a capital. A terminal is a comma-separated list of the features that a word must have or, with a
/// minus sign, must not have. A line with `{F}` is repeated for each of [`VERB_FORMS`].
pub type ProductionRules = &'static [&'static str];

pub const SMALL_RULES: ProductionRules = &["
    S = NP verb | NP verb NP | NP verb NP NP | NP verb PPS | NP verb NP PPS
    PPS = prep NP | prep NP | prep NP PPS
    NP = noun | det noun | det adj noun | adj noun | det adj adj noun
"];

pub const MEDIUM_RULES: ProductionRules = &[
    CLAUSE_RULES,
    "
    NP = noun | det noun | det adj noun | adj noun | det adj adj noun
    REST = | NP | NP NP | prep NP | NP prep NP | NP prep NP prep NP
    MAIN_{F} = verb,{F},-aux REST | verb,{F},-aux REST | verb,{F},-aux REST | have,{F} NP
    PASSIVE = verb,en,-aux | verb,en,-aux prep NP | verb,en,-aux NP
    S = NP VP_tensed | NP VP_tensed | QUESTION | verb,base,-aux REST
",
];

pub const LARGE_RULES: ProductionRules = &[
    CLAUSE_RULES,
    "
    NAME = noun,proper
    COMMON = det noun,-proper | det adj noun,-proper | adj noun,-proper
    NP = NAME | NAME | COMMON | COMMON | COMMON of NAME
    RELATIVE = relative VP_tensed | relative NP GAP_tensed
    PP = prep,-of NP
    TAIL = | | PP | adverb | PP adverb | comp,-relative NP VP_tensed
    WH = wh,-whdet | whdet noun,-proper | whdet adj noun,-proper
    OBJECT = NP TAIL | NP TAIL | COMMON RELATIVE
    MAIN_{F} = verb,{F},-aux,-transitive,-says TAIL | verb,{F},transitive,-aux OBJECT
    MAIN_{F} = verb,{F},transitive,-aux OBJECT | verb,{F},gives NP NP | have,{F} NP | EMBEDS_{F}
    EMBEDS_{F} = verb,{F},says comp NP VP_tensed | verb,{F},thinks NP VP_tensed
    EMBEDS_{F} = verb,{F},says WH NP GAP_tensed | verb,{F},says WH VP_tensed
    EMBEDS_{F} = verb,{F},says WH to GAP_base | verb,{F},persuades NP to VP_base
    EMBEDS_{F} = verb,{F},transitive,-persuades,-aux to VP_base
    PASSIVE = verb,en,transitive,-aux TAIL | verb,en,gives NP
    LACKS_{F} = verb,{F},transitive,-aux | verb,{F},transitive,-aux PP | verb,{F},gives NAME
    LACKS_{F} = verb,{F},transitive,-aux NAME prep,-of | verb,{F},-aux,-transitive prep,-of
    LACKS_{F} = verb,{F},says comp,relative NP GAP_tensed | verb,{F},persuades to VP_base
    GAP_tensed = LACKS_tensed | LACKS_tensed | modal GAP_base | have,tensed LACKS_en
    GAP_base = LACKS_base | LACKS_base | be,base LACKS_ing
    S = NP VP_tensed | NP VP_tensed | QUESTION | verb,base,transitive,-aux OBJECT
    S = whadv QUESTION | WH VP_tensed | WH do,tensed NP LACKS_base | WH modal NP GAP_base
    S = WH have,tensed NP LACKS_en | WH be,tensed NP
    S = COMMON relative verb,tensed,transitive,-aux NP VP_tensed
    S = COMMON relative NP verb,tensed,transitive,-aux VP_tensed
",
];

const CLAUSE_RULES: &str = "
    VP_tensed = MAIN_tensed | MAIN_tensed | modal VP_base | do,tensed MAIN_base
    VP_tensed = have,tensed VP_en | be,tensed VP_ing | be,tensed PASSIVE
    VP_base = MAIN_base | MAIN_base | have,base VP_en | be,base VP_ing | be,base PASSIVE
    VP_en = MAIN_en | MAIN_en | be,en VP_ing | be,en PASSIVE
    VP_ing = MAIN_ing | MAIN_ing | be,ing PASSIVE
    QUESTION = modal NP VP_base | do,tensed NP MAIN_base | have,tensed NP VP_en
    QUESTION = be,tensed NP VP_ing | be,tensed NP PASSIVE
";

const VERB_FORMS: [&str; 4] = ["tensed", "base", "en", "ing"];
const MAX_SENTENCE_LENGTH: usize = 30;
const MAX_ATTEMPTS_PER_SENTENCE: usize = 100;

/// Returns `sentence_count` distinct sentences sampled from `rules` with `seed`. They contain only
/// words that have exactly one reading in `grammar`.
pub fn generate_sentences(
    grammar: &TemplateGrammar,
    rules: ProductionRules,
    sentence_count: usize,
    seed: u64,
) -> Result<BTreeSet<String>> {
    let lines = expand_verb_forms(rules);
    let mut productions: HashMap<&str, Vec<&str>> = HashMap::new();
    for (nonterminal, alternatives) in lines.iter().filter_map(|line| line.split_once('=')) {
        productions.entry(nonterminal.trim()).or_default().extend(alternatives.split('|'));
    }
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut words_by_terminal: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut sentences = BTreeSet::new();
    let mut remaining_attempts = MAX_ATTEMPTS_PER_SENTENCE * sentence_count;
    while sentences.len() < sentence_count {
        ensure!(remaining_attempts > 0, "the rules give too few sentences");
        remaining_attempts -= 1;
        let mut stack = vec!["S"];
        let mut words = Vec::new();
        while words.len() <= MAX_SENTENCE_LENGTH
            && let Some(symbol) = stack.pop()
        {
            if let Some(alternatives) = productions.get(symbol)
                && let Some(alternative) = rng.choice(alternatives)
            {
                stack.extend(alternative.split_whitespace().rev());
            } else {
                let candidates = words_by_terminal
                    .entry(symbol)
                    .or_insert_with(|| find_matching_words(grammar, symbol));
                let word =
                    rng.choice(&*candidates).with_context(|| format!("no word is {symbol}"))?;
                words.push(*word);
            }
        }
        if words.len() <= MAX_SENTENCE_LENGTH {
            sentences.insert(words.join(" "));
        }
    }
    Ok(sentences)
}

/// Returns the lines of `rules`, with each line that contains `{F}` instantiated per verb form.
fn expand_verb_forms(rules: ProductionRules) -> Vec<String> {
    let mut lines = Vec::new();
    for line in rules.iter().flat_map(|block| block.lines()) {
        if line.contains("{F}") {
            lines.extend(VERB_FORMS.map(|form| line.replace("{F}", form)));
        } else {
            lines.push(line.into());
        }
    }
    lines
}

/// Returns the words of `grammar` that have exactly one reading, which satisfies `terminal`.
fn find_matching_words<'a>(grammar: &'a TemplateGrammar, terminal: &str) -> Vec<&'a str> {
    let is_match = |word: &&str| {
        let [features] = &grammar.get_readings(word)[..] else { return false };
        terminal.split(',').all(|constraint| match constraint.strip_prefix('-') {
            Some(feature) => !features.contains(&feature),
            None => features.contains(&constraint),
        })
    };
    grammar.words().filter(is_match).collect()
}
