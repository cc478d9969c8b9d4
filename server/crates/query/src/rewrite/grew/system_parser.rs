//! Parses the rules, packages and strategies of a `.grs` file, and resolves their names.

use rustc_hash::FxHashMap;
use treewright_base::TextRange;

use crate::error::QueryError;
use crate::grew::lexer::{GrewLexer, GrewToken};
use crate::options::QueryOptions;
use crate::query::Query;
use crate::rewrite::error::RuleId;
use crate::rewrite::grew::command_parser::parse_commands;
use crate::rewrite::grew::system::{GrewRule, RewritingSystem, Strategy};

type Result<T> = std::result::Result<T, QueryError>;

/// The maximum nesting of packages and of strategies, which bounds the recursion of the parser.
const MAX_DEPTH: usize = 64;

struct SystemParser<'a> {
    lexer: GrewLexer<'a>,
    options: &'a QueryOptions,
    rules: Vec<GrewRule>,
    declarations: Vec<Strategy>,
    /// The index in `declarations` of each qualified name.
    declaration_indexes: FxHashMap<String, usize>,
    references: Vec<Reference<'a>>,
    /// The names of the enclosing packages.
    scope: Vec<&'a str>,
}

struct Reference<'a> {
    scope: Vec<&'a str>,
    name: String,
    range: TextRange,
}

/// Parses `text`. Without a strategy `main`, a system with no other strategy is `Onf` of its rules.
pub(crate) fn parse_system(text: &str, options: &QueryOptions) -> Result<RewritingSystem> {
    let mut parser = SystemParser {
        lexer: GrewLexer::new(text),
        options,
        rules: Vec::new(),
        declarations: Vec::new(),
        declaration_indexes: FxHashMap::default(),
        references: Vec::new(),
        scope: Vec::new(),
    };
    let top_rules = parser.parse_declarations()?;
    if !parser.lexer.is_at_end() {
        return Err(parser.lexer.create_error("`rule`, `strat` or `package`"));
    }
    let reference_targets = (parser.references.iter())
        .map(|reference| parser.resolve_reference(reference))
        .collect::<Result<_>>()?;
    let SystemParser { rules, mut declarations, declaration_indexes, .. } = parser;
    let main_index = match declaration_indexes.get("main") {
        Some(&index) => index,
        None if !top_rules.is_empty() && top_rules.len() == declarations.len() => {
            declarations.push(Strategy::Onf(Box::new(Strategy::Alt(top_rules))));
            declarations.len() - 1
        }
        None => {
            let message = "the script needs `strat main { … }`, the strategy that is run";
            return Err(QueryError::new(TextRange::new(text.len(), text.len()), message));
        }
    };
    let is_enhanced = options.enhanced;
    Ok(RewritingSystem { rules, declarations, reference_targets, main_index, is_enhanced })
}

impl SystemParser<'_> {
    /// Parses the declarations of the current package, and returns its own rules.
    fn parse_declarations(&mut self) -> Result<Vec<Strategy>> {
        let mut rules = Vec::new();
        while !self.lexer.is_at("}") && !self.lexer.is_at_end() {
            if let (GrewToken::Identifier(keyword @ ("import" | "include")), range) =
                self.lexer.peek_token()?
            {
                let message =
                    format!("`{keyword}` is not supported; copy the rules into this file");
                return Err(QueryError::new(range, message));
            }
            let error = self.lexer.create_error("`rule`, `strat` or `package`");
            let Some(keyword) = ["rule", "strat", "package"]
                .into_iter()
                .find(|keyword| self.lexer.consume(keyword))
            else {
                return Err(error);
            };
            let (name, range) = self.lexer.expect_identifier("a name")?;
            let qualified_name = qualify_name(&self.scope, name);
            self.lexer.expect("{")?;
            let strategy = match keyword {
                "rule" => {
                    rules.push(Strategy::Rule(self.rules.len()));
                    self.parse_rule(RuleId { name: qualified_name.clone(), range })?
                }
                "strat" => self.parse_strategy(0)?,
                _ => {
                    check_depth(self.scope.len(), range)?;
                    self.scope.push(name);
                    let package_rules = self.parse_declarations()?;
                    self.scope.pop();
                    Strategy::Alt(package_rules)
                }
            };
            self.lexer.expect("}")?;
            if self.declaration_indexes.insert(qualified_name, self.declarations.len()).is_some() {
                return Err(QueryError::new(range, format!("`{name}` is declared twice")));
            }
            self.declarations.push(strategy);
        }
        Ok(rules)
    }

    fn parse_rule(&mut self, id: RuleId) -> Result<Strategy> {
        let request = Query::parse_grew(&mut self.lexer, self.options)?;
        self.lexer.expect("commands")?;
        self.lexer.expect("{")?;
        let commands = parse_commands(&mut self.lexer, request.names(), self.options)?;
        self.lexer.expect("}")?;
        self.rules.push(GrewRule { id, request, commands });
        Ok(Strategy::Rule(self.rules.len() - 1))
    }

    fn parse_strategy(&mut self, depth: usize) -> Result<Strategy> {
        let (name, range) = self.lexer.expect_identifier("a strategy")?;
        check_depth(depth, range)?;
        if !self.lexer.consume("(") {
            return match name {
                "Empty" => Ok(Strategy::Seq(Vec::new())),
                _ => self.parse_reference(name.into(), range),
            };
        }
        let mut arguments = Vec::new();
        while !self.lexer.consume(")") {
            arguments.push(self.parse_strategy(depth + 1)?);
            if !self.lexer.is_at(")") {
                self.lexer.expect(",")?;
            }
        }
        let build_count_error =
            |expected| QueryError::new(range, format!("`{name}` takes exactly {expected}"));
        let constructor = match name {
            "Alt" => return Ok(Strategy::Alt(arguments)),
            "Seq" => return Ok(Strategy::Seq(arguments)),
            "If" => {
                let arguments = arguments.try_into().or(Err(build_count_error("three strategies")));
                return arguments.map(Strategy::If);
            }
            "Pick" => Strategy::Pick,
            "Try" => Strategy::Try,
            "Iter" => Strategy::Iter,
            "Onf" => Strategy::Onf,
            _ => return Err(QueryError::new(range, format!("unknown strategy operator `{name}`"))),
        };
        let [argument] = arguments.try_into().or(Err(build_count_error("one strategy")))?;
        Ok(constructor(Box::new(argument)))
    }

    /// Parses the rest of a dotted name, whose first part is `name` at `range`.
    fn parse_reference(&mut self, mut name: String, mut range: TextRange) -> Result<Strategy> {
        while self.lexer.consume(".") {
            let (part, part_range) = self.lexer.expect_identifier("a name")?;
            name = qualify_name(&[&name], part);
            range = range.cover(part_range);
        }
        self.references.push(Reference { scope: self.scope.clone(), name, range });
        Ok(Strategy::Reference(self.references.len() - 1))
    }

    /// Returns the index of the declaration in the innermost enclosing package that has the name.
    fn resolve_reference(&self, Reference { scope, name, range }: &Reference<'_>) -> Result<usize> {
        let find_declaration =
            |length: usize| self.declaration_indexes.get(&qualify_name(&scope[..length], name));
        (0..=scope.len()).rev().find_map(find_declaration).copied().ok_or_else(|| {
            QueryError::new(*range, format!("no rule, strategy or package is named `{name}`"))
        })
    }
}

fn qualify_name(scope: &[&str], name: &str) -> String {
    [scope, &[name]].concat().join(".")
}

fn check_depth(depth: usize, range: TextRange) -> Result<()> {
    if depth < MAX_DEPTH {
        return Ok(());
    }
    Err(QueryError::new(range, format!("the nesting exceeds {MAX_DEPTH} levels")))
}
