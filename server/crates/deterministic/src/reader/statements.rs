//! Dispatches statements by keyword, and adds each to the grammar definition.

use treewright_base::{Code, FileId, Finding};
use treewright_syntax::{MAX_WORDS, Word};

use crate::definition::{Example, GrammarDefinition, PrebuildRule};
use crate::features::{Feature, FeatureSet, MAX_FEATURES};
use crate::lexicon::Reading;
use crate::reader::lexer::{Statement, Token, create_syntax_error, split_statements};
use crate::reader::resolver::NameResolver;
use crate::reader::template_statement::parse_template;

type StatementHandler = fn(&mut GrammarReader, &Statement<'_>) -> Result<(), Finding>;

/// The handler of each keyword. Statements are read in this order, regardless of their position in
/// the files, so each kind can use what the earlier kinds declare.
const HANDLERS: [(&str, StatementHandler); 7] = [
    ("phrases", GrammarReader::read_phrases),
    ("features", GrammarReader::read_features),
    ("hidden", GrammarReader::read_hidden_unit_count),
    ("prebuild", GrammarReader::read_prebuild_rule),
    ("words", GrammarReader::read_words),
    ("template", GrammarReader::read_template),
    ("example", GrammarReader::read_example),
];

const MAX_HIDDEN_UNITS: usize = 500;

/// Bounds validation, which compares every pair of templates at each keystroke.
const MAX_TEMPLATES: usize = 500;

#[derive(Default)]
struct GrammarReader {
    definition: GrammarDefinition,
    findings: Vec<Finding>,
}

/// Returns the definition that `files` contain, and unsorted findings for the invalid statements.
pub(crate) fn read_definition(files: &[(FileId, String)]) -> (GrammarDefinition, Vec<Finding>) {
    let mut reader = GrammarReader::default();
    reader.definition.phrase_categories = Feature::NOUN_PHRASE.into();
    let mut pending: Vec<Statement<'_>> =
        files.iter().flat_map(|(file, text)| split_statements(*file, text)).collect();
    for (keyword, handler) in HANDLERS {
        for statement in pending.extract_if(.., |statement| statement.keyword.text == keyword) {
            if let Err(finding) = handler(&mut reader, &statement) {
                reader.findings.push(finding);
            }
        }
    }
    for statement in pending {
        reader.report_unknown_keyword(statement.keyword);
    }
    (reader.definition, reader.findings)
}

impl GrammarReader {
    fn resolver(&self) -> NameResolver<'_> {
        NameResolver::new(&self.definition, self.findings.len())
    }

    fn report_unknown_keyword(&mut self, keyword: Token<'_>) {
        let keywords = HANDLERS.map(|(keyword, _)| keyword);
        let help = format!(
            "A line starts with one of {}, or is indented to continue the line above.",
            keywords.join(", ")
        );
        let finding =
            self.resolver().create_unknown_name_error(keyword, "statement", keywords, &help);
        self.findings.push(Finding { code: Code::SYNTAX, ..finding });
    }

    fn read_phrases(&mut self, statement: &Statement<'_>) -> Result<(), Finding> {
        let categories = self.declare_features(statement)?;
        self.definition.phrase_categories |= categories;
        Ok(())
    }

    fn read_features(&mut self, statement: &Statement<'_>) -> Result<(), Finding> {
        self.declare_features(statement)?;
        Ok(())
    }

    /// Declares each name that `statement` lists, and returns their features.
    fn declare_features(&mut self, statement: &Statement<'_>) -> Result<FeatureSet, Finding> {
        let mut declared = FeatureSet::NONE;
        for name in statement.split_arguments().into_iter().filter(|token| token.text != ",") {
            if name.is_delimiter() || name.text.starts_with('-') {
                let message =
                    format!("`{}` cannot be a name. List names with spaces between.", name.text);
                self.findings.push(create_syntax_error(name.location, message));
                continue;
            }
            let Some(feature) = self.definition.names.declare_feature(name.text) else {
                let message =
                    format!("This is past the limit of {MAX_FEATURES} phrases and features.");
                return Err(create_syntax_error(name.location, message));
            };
            declared |= feature;
        }
        Ok(declared)
    }

    fn read_hidden_unit_count(&mut self, statement: &Statement<'_>) -> Result<(), Finding> {
        if let [number] = statement.arguments[..]
            && let Ok(unit_count @ 1..=MAX_HIDDEN_UNITS) = number.text.parse::<usize>()
        {
            return set_once(&mut self.definition.hidden_unit_count, unit_count, statement);
        }
        let message = format!("`hidden` takes a number of units, from 1 to {MAX_HIDDEN_UNITS}.");
        Err(create_syntax_error(statement.location(), message))
    }

    fn read_prebuild_rule(&mut self, statement: &Statement<'_>) -> Result<(), Finding> {
        let tokens = statement.split_arguments();
        let clauses: Vec<_> = tokens.splitn(2, |token| token.text == "to").collect();
        let [[category, Token { text: "from", .. }, openers @ ..], heads @ [_, ..]] = clauses[..]
        else {
            let message = "Write this as `prebuild NP from det adj to noun`.";
            return Err(create_syntax_error(statement.location(), message));
        };
        let resolver = self.resolver();
        let rule = PrebuildRule {
            category: resolver.resolve_phrase_category(*category)?,
            opener_features: resolver.resolve_features(openers)?,
            head_features: resolver.resolve_features(heads)?,
        };
        set_once(&mut self.definition.prebuild_rule, rule, statement)
    }

    /// Reads `words HEADING: WORDS`. The heading has one comma-separated reading per column, and
    /// the words of each line cycle through the columns.
    fn read_words(&mut self, statement: &Statement<'_>) -> Result<(), Finding> {
        let create_usage_error = || {
            let example = "`words noun: boy girl`, or `words noun, noun plural: boy boys`";
            let message = format!("Give features and a colon first, as in {example}.");
            create_syntax_error(statement.keyword.location, message)
        };
        let (heading, words) =
            split_at_first_colon(&statement.arguments).ok_or_else(create_usage_error)?;

        let resolver = self.resolver();
        let mut columns = Vec::new();
        for names in heading.split(|token| token.text == ",") {
            let class = resolver.resolve_feature(*names.first().ok_or_else(create_usage_error)?)?;
            columns.push(Reading { class, features: resolver.resolve_features(names)? });
        }
        for row in words.chunk_by(|left, right| left.line_id == right.line_id) {
            if row.len() % columns.len() == 0 {
                for (word, &reading) in row.iter().zip(columns.iter().cycle()) {
                    self.definition.lexicon.add_reading(word.text, reading);
                }
            } else {
                let message = format!(
                    "The heading asks for {} forms of each word, but this line has {}.",
                    columns.len(),
                    row.len()
                );
                self.findings.push(create_syntax_error(row[0].cover_tokens(row), message));
            }
        }
        Ok(())
    }

    fn read_template(&mut self, statement: &Statement<'_>) -> Result<(), Finding> {
        if self.definition.templates.len() == MAX_TEMPLATES {
            let message = format!("This is past the limit of {MAX_TEMPLATES} templates.");
            return Err(create_syntax_error(statement.keyword.location, message));
        }
        let template = parse_template(statement, &self.resolver())?;
        self.definition.templates.push(template);
        Ok(())
    }

    fn read_example(&mut self, statement: &Statement<'_>) -> Result<(), Finding> {
        if !(1..=MAX_WORDS).contains(&statement.arguments.len()) {
            let message = format!("`example` takes a sentence, of at most {MAX_WORDS} words.");
            return Err(create_syntax_error(statement.keyword.location, message));
        }
        let mut words = Vec::new();
        for &token in &statement.arguments {
            if let Err(finding) = self.resolver().check_word(token) {
                self.findings.push(finding);
            }
            words.push(Word { range: token.location.range, ..Word::new(token.text, None) });
        }
        self.definition.examples.push(Example { location: statement.location(), words });
        Ok(())
    }
}

/// Returns the tokens before and after the first colon in `tokens`. Only those before it are split
/// at delimiters, since a word may contain one.
fn split_at_first_colon<'a>(tokens: &[Token<'a>]) -> Option<(Vec<Token<'a>>, Vec<Token<'a>>)> {
    let token_index = tokens.iter().position(|token| token.text.contains(':'))?;
    let token = tokens[token_index];
    let (before_colon, from_colon) = token.split_at(token.text.find(':')?);
    let (_, after_colon) = from_colon.split_at(1);

    let before = tokens[..token_index].iter().copied().chain([before_colon]);
    let after = [after_colon].into_iter().chain(tokens[token_index + 1..].iter().copied());
    Some((
        before.flat_map(Token::split_at_delimiters).collect(),
        after.filter(|token| !token.text.is_empty()).collect(),
    ))
}

/// Stores `value` in `setting`, or returns an error at `statement` if `setting` is already set.
fn set_once<T>(
    setting: &mut Option<T>,
    value: T,
    statement: &Statement<'_>,
) -> Result<(), Finding> {
    if setting.is_some() {
        let message =
            format!("The grammar has a `{}` line already. Keep one.", statement.keyword.text);
        return Err(create_syntax_error(statement.location(), message));
    }
    *setting = Some(value);
    Ok(())
}
