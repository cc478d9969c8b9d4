//! Parses the statement `template NAME: SLOTS -> ACTION`.

use treewright_base::{Finding, Symbol};

use crate::action::{Action, Insertion};
use crate::pattern::{Constraint, Pattern, Slot};
use crate::reader::lexer::{ARROW, Statement, Token, create_syntax_error};
use crate::reader::resolver::NameResolver;
use crate::template::Template;

/// Returns the template that `statement` defines, or its first error.
pub(super) fn parse_template(
    statement: &Statement<'_>,
    resolver: &NameResolver<'_>,
) -> Result<Template, Finding> {
    let tokens = statement.split_arguments();
    let arrow_index = tokens.iter().position(|token| token.text == ARROW).unwrap_or(tokens.len());
    let ([name, Token { text: ":", .. }, condition @ ..], [arrow, keyword, arguments @ ..]) =
        tokens.split_at(arrow_index)
    else {
        let message = "Write a template as `template NAME: top(S) first(verb -aux) -> ACTION`.";
        return Err(create_syntax_error(statement.location(), message));
    };
    let mut template = Template {
        name: name.text.into(),
        location: name.location,
        pattern: Pattern::default(),
        action: parse_action(*keyword, arguments, resolver)?,
        action_range: keyword.cover_tokens(arguments).range,
        arrow_offset: arrow.start_offset(),
        closing_bracket_offsets: Default::default(),
    };
    for slot_tokens in condition.split_inclusive(|token| token.text == ")") {
        add_slot_constraints(&mut template, slot_tokens, resolver)?;
    }
    Ok(template)
}

/// Parses the non-empty `tokens` as `SLOT(FEATURES)`, and adds the constraints to `template`.
fn add_slot_constraints(
    template: &mut Template,
    tokens: &[Token<'_>],
    resolver: &NameResolver<'_>,
) -> Result<(), Finding> {
    let [slot_name, Token { text: "(", .. }, features @ .., closing @ Token { text: ")", .. }] =
        tokens
    else {
        let message = "Write a slot with its features in brackets, as in `first(verb -aux)`.";
        return Err(create_syntax_error(tokens[0].cover_tokens(tokens), message));
    };
    if let Some(bracket) = features.iter().find(|token| token.text == "(") {
        let message = format!("Close `{}(` before this bracket.", slot_name.text);
        return Err(create_syntax_error(bracket.location, message));
    }
    let slot = Slot::ALL[resolver.resolve_slot_index(*slot_name, &Slot::ALL)?];
    template.closing_bracket_offsets[slot.index()] = Some(closing.start_offset());
    for token in features.iter().filter(|token| token.text != ",") {
        let sign_length = usize::from(token.text.starts_with(['-', '+']));
        let (sign, name) = token.split_at(sign_length);
        let constraint =
            Constraint { slot, feature: resolver.resolve_feature(name)?, is_on: sign.text != "-" };
        template.pattern = template.pattern.with_constraint(constraint);
    }
    Ok(())
}

fn parse_action(
    keyword: Token<'_>,
    arguments: &[Token<'_>],
    resolver: &NameResolver<'_>,
) -> Result<Action, Finding> {
    let (operands, cell_index) = match (keyword.text, arguments) {
        ("create" | "insert", [operands @ .., Token { text: "at", .. }, cell]) => {
            (operands, resolver.resolve_slot_index(*cell, &Slot::BUFFER_CELLS)?)
        }
        _ => (arguments, 0),
    };
    let create_usage_error = |usage: &str| {
        create_syntax_error(keyword.cover_tokens(arguments), format!("Write this as {usage}."))
    };
    match (keyword.text, operands) {
        ("create", [category, labels @ ..]) => Ok(Action::Create {
            category: resolver.resolve_phrase_category(*category)?,
            labels: resolver.resolve_features(labels)?,
            cell_index,
        }),
        ("create", _) => Err(create_usage_error("`create PHRASE`, with any labels after it")),
        ("attach", []) => Ok(Action::Attach { class: None }),
        ("attach", [Token { text: "as", .. }, class]) => {
            Ok(Action::Attach { class: Some(resolver.resolve_feature(*class)?) })
        }
        ("attach", _) => Err(create_usage_error("`attach` or `attach as FEATURE`")),
        ("insert", [operand]) => {
            Ok(Action::Insert { insertion: parse_insertion(*operand, resolver)?, cell_index })
        }
        ("insert", _) => Err(create_usage_error("`insert trace`, `insert gap` or `insert WORD`")),
        ("label", []) => Err(create_usage_error("`label FEATURE`")),
        ("label", labels) => Ok(Action::Label(resolver.resolve_features(labels)?)),
        ("drop", []) => Ok(Action::Drop),
        ("switch", []) => Ok(Action::Switch),
        ("stop", []) => Ok(Action::Stop),
        ("drop" | "switch" | "stop", _) => {
            Err(create_usage_error(&format!("`{}` alone", keyword.text)))
        }
        _ => {
            let help = format!("Use one of {}.", Action::KEYWORDS.join(", "));
            Err(resolver.create_unknown_name_error(keyword, "action", Action::KEYWORDS, &help))
        }
    }
}

fn parse_insertion(operand: Token<'_>, resolver: &NameResolver<'_>) -> Result<Insertion, Finding> {
    match operand.text {
        "trace" => Ok(Insertion::Trace),
        "gap" => Ok(Insertion::Gap),
        word => {
            resolver.check_word(operand)?;
            Ok(Insertion::Word(Symbol::new(word)))
        }
    }
}
