//! Formats symbols, words, windows and actions for findings, hints and hovers. Every result has its
//! control characters escaped.

use std::borrow::Cow;

use treewright_base::{Symbol, TokenRange, escape_control_characters};
use treewright_syntax::{Action, Dependency, Format, Tree, Word};
use treewright_transition::{
    Derivation, StackItem, State, StateArena, Window, strip_partial_prefix,
};
use treewright_workspace::{Corpus, SentenceContext};

/// The text of the blank that pads a window. Simmons and Yu's `b` may be one of the user's classes.
const BLANK_TEXT: &str = "·";

/// The number of stack items that the message of a finding shows.
pub(crate) const MAX_STACK_ITEMS: usize = 8;

/// The number of characters after which a symbol is truncated.
const MAX_SYMBOL_LENGTH: usize = 40;

/// Returns the rule at `step_index` in Simmons and Yu's notation: the window, then the action with
/// the two labels that it leaves on top of the stack. The additional features of the `words` window
/// follow a bar.
pub fn format_rule(derivation: &Derivation, step_index: usize) -> String {
    let arena = derivation.arena();
    let mut symbols = Vec::new();
    arena.fill_window(derivation.state_before(step_index), &mut symbols);
    let (stack_width, input_width) = arena.config().window.widths();
    let (stack_symbols, remainder) = symbols.split_at(stack_width);
    let (input_symbols, lexical_symbols) = remainder.split_at(input_width);
    let mut window =
        format!("{} * {}", format_symbols(stack_symbols), format_symbols(input_symbols));
    if arena.config().window == Window::Words {
        window = format!("{window} | {}", format_symbols(lexical_symbols));
    }

    let next_state = derivation.state_before(step_index + 1);
    let mut labels = arena.iter_stack(next_state).map(|item| item.label);
    let top_label = labels.next().unwrap_or_default();
    let second_label = labels.next().unwrap_or_default();
    let action = derivation.steps()[step_index].action;
    match action {
        Action::Shift | Action::Reduce(_) | Action::Unary(_) => {
            let labels = format_symbols(&[second_label, top_label]);
            format!("({window}) -> ({} {labels})", action.keyword())
        }
        _ => format!("({window}) -> ({})", escape_control_characters(&action.to_string())),
    }
}

/// Returns the forms of `words` in quotation marks. The middle of more than six words is elided.
pub fn quote_words(words: &[Word]) -> String {
    quote_forms(words, |word| word.form.as_str())
}

/// Like [`quote_words`], for `words` of any type, whose forms `get_form` returns.
pub(crate) fn quote_forms<'a, T>(words: &[T], get_form: impl Fn(&T) -> &'a str) -> String {
    let join_forms = |words: &[T]| {
        words.iter().map(|word| format_text(get_form(word))).collect::<Vec<_>>().join(" ")
    };
    match words.len() {
        0..=6 => format!("“{}”", join_forms(words)),
        count => format!("“{} … {}”", join_forms(&words[..3]), join_forms(&words[count - 2..])),
    }
}

/// Returns the forms of `words`, separated by spaces.
pub fn format_forms(words: &[Word]) -> String {
    words.iter().map(|word| format_symbol(word.form)).collect::<Vec<_>>().join(" ")
}

/// Returns the index of the first word of the phrase or arc at `node_index` of `tree`, and its
/// description. Returns `None` for a word that has no arc.
pub fn describe_node(words: &[Word], tree: &Tree, node_index: usize) -> Option<(usize, String)> {
    match tree {
        Tree::Phrases(phrases) => {
            let label = format_symbol(phrases[node_index].label);
            let word_range = phrases[node_index].words.to_range();
            Some((word_range.start, format!("{label} over {}", quote_words(&words[word_range]))))
        }
        Tree::Dependencies(arcs) => {
            let Dependency { head, relation } = arcs[node_index]?;
            let dependent = quote_words(&words[node_index..=node_index]);
            let mut description = format!("{dependent} as {}", format_symbol(relation));
            if let Some(head) = head {
                description += &format!(" of {}", quote_words(&[words[head as usize]]));
            }
            Some((node_index, description))
        }
    }
}

/// Returns `symbols`, separated by spaces.
pub fn format_symbols(symbols: &[Symbol]) -> String {
    symbols.iter().map(|&symbol| abbreviate_symbol(symbol)).collect::<Vec<_>>().join(" ")
}

/// Returns the text of `symbol`, truncated if it is very long.
pub fn format_symbol(symbol: Symbol) -> String {
    abbreviate_symbol(symbol).into()
}

/// Returns `text`, truncated if it is very long.
pub(crate) fn format_text(text: &str) -> String {
    abbreviate_text(text).into()
}

fn abbreviate_symbol(symbol: Symbol) -> Cow<'static, str> {
    if symbol == Symbol::BLANK { BLANK_TEXT.into() } else { abbreviate_text(symbol.as_str()) }
}

fn abbreviate_text(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(MAX_SYMBOL_LENGTH) {
        Some((end, _)) => format!("{}…", escape_control_characters(&text[..end])).into(),
        None => escape_control_characters(text),
    }
}

/// Returns the labels of the top `max_items` stack items of `state`, with the top item last.
pub fn format_stack(arena: &StateArena, state: State, max_items: usize) -> String {
    let mut labels: Vec<Symbol> =
        arena.iter_stack(state).take(max_items).map(|item| item.label).collect();
    labels.reverse();
    let ellipsis = if state.depth() > max_items { "… " } else { "" };
    format!("{ellipsis}{}", format_symbols(&labels))
}

/// Returns the text of the phrase label or class `label`. Only `.wca` files contain partial phrases,
/// so `@NP` is shown as `NP…` if `corpus` has another format.
pub fn describe_label(corpus: &Corpus, label: Symbol) -> String {
    match strip_partial_prefix(label) {
        Some(base_label) if corpus.id().format != Format::Wca => {
            format!("{}…", escape_control_characters(base_label))
        }
        _ => format_symbol(label),
    }
}

/// Returns the labels and classes in the window at `step_index`, without its padding.
pub fn describe_window(context: &SentenceContext<'_>, step_index: usize) -> String {
    let arena = context.derivation().arena();
    let state = context.derivation().state_before(step_index);
    let (stack_width, input_width) = arena.config().window.widths();
    let stack_items = arena.iter_stack(state).take(stack_width);
    let mut parts: Vec<_> =
        stack_items.map(|item| describe_label(context.corpus, item.label)).collect();
    parts.reverse();
    parts.push("*".into());
    let input_items = arena.iter_input(state).take(input_width);
    parts.extend(input_items.map(|item| describe_label(context.corpus, item.label)));
    parts.join(" ")
}

/// Describes the effect of `action` at `step_index`: the action itself in a `.wca` file, and the
/// resulting phrase or arc in the other formats.
pub fn describe_action(context: &SentenceContext<'_>, step_index: usize, action: Action) -> String {
    let derivation = context.derivation();
    let mut stack = derivation.arena().iter_stack(derivation.state_before(step_index));
    let top = stack.next();
    let second = stack.next();
    let quote_range = |range: Option<TokenRange>| {
        quote_words(&context.words()[range.unwrap_or_default().to_range()])
    };
    let quote_head = |item: Option<&StackItem>| {
        quote_range(item.map(|item| TokenRange { start: item.head, end: item.head + 1 }))
    };
    let top_words = quote_range(top.map(|item| item.words));
    let combined_words =
        quote_range(top.into_iter().chain(second).map(|item| item.words).reduce(TokenRange::cover));
    let top_head = quote_head(top);
    let second_head = quote_head(second);
    match (context.format(), action) {
        (Format::Wca, Action::Stop) => "the end of the sentence".into(),
        (Format::Wca, _) => format!("`{}`", escape_control_characters(&action.to_string())),
        (_, Action::Reduce(label)) => match strip_partial_prefix(label) {
            Some(base_label) => format!(
                "{} that starts with {combined_words} and goes on",
                escape_control_characters(base_label)
            ),
            None => format!("{} over {combined_words}", format_symbol(label)),
        },
        (_, Action::Unary(label)) => format!("{} over {top_words} alone", format_symbol(label)),
        (_, Action::Left(relation)) => {
            format!("{second_head} as {} of {top_head}", format_symbol(relation))
        }
        (_, Action::Right(relation)) => {
            format!("{top_head} as {} of {second_head}", format_symbol(relation))
        }
        (_, Action::Swap) => format!("an arc of {second_head} that crosses {top_head}"),
        (_, Action::Stop) => format!("no further phrase over {top_words}"),
        (Format::Conllu, Action::Shift) => {
            format!("{top_head} as the head or dependent of a later word")
        }
        (_, Action::Shift) => format!("{top_words} in one phrase with the next word"),
    }
}
