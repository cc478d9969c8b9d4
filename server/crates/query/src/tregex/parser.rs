//! Compiles a Tregex pattern to a program of the matcher, by recursive descent.

use treewright_base::TextRange;

use crate::binding::{Names, find_index};
use crate::error::QueryError;
use crate::matcher::{Goal, MAX_QUERY_SIZE, Program};
use crate::options::QueryOptions;
use crate::regex::Regex;
use crate::tregex::description::{Description, NodeTest};
use crate::tregex::planner::order_conjuncts;
use crate::tregex::relation::{ChildSelector, Relation};
use crate::tregex::scanner::Scanner;
use crate::tregex::step::TregexStep;
use crate::value_pattern::{ValuePattern, get_word_list};

/// The slot of the node that the alternatives of a whole pattern share.
const ROOT_SLOT: usize = 0;

type TregexGoal = Goal<TregexStep>;

/// A node of the pattern, and the conjunction of its relations.
struct NodePattern {
    step: TregexStep,
    conjuncts: Vec<TregexGoal>,
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    options: &'a QueryOptions,
    names: Names,
    /// The node names that the current position can refer to.
    visible_names: Vec<&'a str>,
    slot_count: usize,
    /// The number of nodes and operators so far.
    size: usize,
}

/// Compiles the pattern at `range` of `script`.
pub(crate) fn parse_pattern(
    script: &str,
    range: TextRange,
    options: &QueryOptions,
) -> Result<(Program<TregexStep>, Names), QueryError> {
    let mut parser = Parser {
        scanner: Scanner::new(script, range),
        options,
        names: Names::default(),
        visible_names: Vec::new(),
        slot_count: ROOT_SLOT + 1,
        size: 0,
    };
    let mut alternatives = vec![parser.parse_node_with_relations(ROOT_SLOT, Relation::Same)?];
    while parser.scanner.consume("|") {
        parser.visible_names.clear();
        alternatives.push(parser.parse_node_with_relations(ROOT_SLOT, Relation::Same)?);
    }
    if !parser.scanner.peek_rest().is_empty() {
        return Err(parser.scanner.create_error("a relation such as `<`"));
    }
    let (root_step, constraint) = match <[NodePattern; 1]>::try_from(alternatives) {
        Ok([NodePattern { step, conjuncts }]) => (
            TregexStep { relation: Relation::AnyNode, ..step },
            Goal::All(order_conjuncts(conjuncts, options.all_matches)),
        ),
        Err(alternatives) => (
            create_wildcard_step(ROOT_SLOT, Relation::AnyNode, ROOT_SLOT),
            Goal::Any(alternatives.into_iter().map(|node| parser.build_goal(node)).collect()),
        ),
    };
    let constraint =
        if options.all_matches { constraint } else { Goal::Once(Box::new(constraint)) };
    let program = Program {
        root_slot: Some(root_step.slot),
        goal: Goal::All(vec![Goal::Step(root_step), constraint]),
        slot_count: parser.slot_count,
        variable_count: parser.names.variables.len(),
    };
    Ok((program, parser.names))
}

impl<'a> Parser<'a> {
    /// Parses a node that is in `relation` to `origin_slot`, and the relations that follow it.
    fn parse_node_with_relations(
        &mut self,
        origin_slot: usize,
        relation: Relation,
    ) -> Result<NodePattern, QueryError> {
        let mut node = self.parse_node(origin_slot, relation)?;
        if self.scanner.is_at_relation() {
            node.conjuncts.extend(self.parse_disjunction(node.step.slot)?);
        }
        Ok(node)
    }

    /// Parses a description, or a node with its relations in parentheses.
    fn parse_node(
        &mut self,
        origin_slot: usize,
        relation: Relation,
    ) -> Result<NodePattern, QueryError> {
        self.increment_size()?;
        if self.scanner.consume("(") {
            let node = self.parse_node_with_relations(origin_slot, relation)?;
            self.scanner.expect(")")?;
            return Ok(node);
        }
        let description = self.parse_description()?;
        let variable_groups = self.parse_variable_groups(&description)?;
        let is_named = !self.scanner.peek_rest().starts_with("==") && self.scanner.consume("=");
        let slot = if is_named { self.declare_name()? } else { self.allocate_slot() };
        let step =
            TregexStep { origin_slot, relation, description, variable_groups, slot, is_named };
        Ok(NodePattern { step, conjuncts: Vec::new() })
    }

    /// Parses the relations of the node in `slot`, and returns them as conjuncts.
    fn parse_disjunction(&mut self, slot: usize) -> Result<Vec<TregexGoal>, QueryError> {
        let outer_name_count = self.visible_names.len();
        let mut declared_names = Vec::new();
        let mut alternatives = Vec::new();
        loop {
            let mut conjuncts = vec![self.parse_conjunct(slot)?];
            while self.scanner.consume("&") || self.scanner.is_at_relation() {
                conjuncts.push(self.parse_conjunct(slot)?);
            }
            alternatives.push(conjuncts);
            declared_names.extend(self.visible_names.drain(outer_name_count..));
            // A `|` before a node separates whole patterns.
            let mut lookahead = self.scanner;
            if !lookahead.consume("|") || !lookahead.is_at_relation() {
                break;
            }
            self.scanner = lookahead;
        }
        self.visible_names.extend(declared_names);
        Ok(match <[_; 1]>::try_from(alternatives) {
            Ok([conjuncts]) => conjuncts,
            Err(alternatives) => {
                vec![Goal::Any(
                    alternatives.into_iter().map(|goals| self.build_conjunction(goals)).collect(),
                )]
            }
        })
    }

    /// Parses one relation or bracketed group of the node in `slot`, with its prefixes.
    fn parse_conjunct(&mut self, slot: usize) -> Result<TregexGoal, QueryError> {
        for (opening, closing) in [("[", "]"), ("(", ")")] {
            if self.scanner.consume(opening) {
                self.increment_size()?;
                let conjuncts = self.parse_disjunction(slot)?;
                self.scanner.expect(closing)?;
                return Ok(self.build_conjunction(conjuncts));
            }
        }
        if self.scanner.consume("!") {
            self.increment_size()?;
            let (visible_count, name_count) = (self.visible_names.len(), self.names.nodes.len());
            let goal = self.parse_conjunct(slot)?;
            // A match binds no name that is declared under a negation.
            self.visible_names.truncate(visible_count);
            self.names.nodes.truncate(name_count);
            Ok(Goal::Not(Box::new(goal)))
        } else if self.scanner.consume("?") {
            self.increment_size()?;
            let first_solution = Goal::Once(Box::new(self.parse_conjunct(slot)?));
            Ok(Goal::Optional(Box::new(first_solution)))
        } else if self.scanner.consume("<...") {
            self.parse_child_list(slot)
        } else {
            let relation = self.parse_relation()?;
            let node = self.parse_node(slot, relation)?;
            Ok(self.build_goal(node))
        }
    }

    /// Parses `{ A ; B }`, which lists all children of the node in `slot`.
    fn parse_child_list(&mut self, slot: usize) -> Result<TregexGoal, QueryError> {
        let get_relation =
            |index: usize| Relation::Child(ChildSelector::Position(index as isize + 1));
        self.scanner.expect("{")?;
        let mut conjuncts = Vec::new();
        while conjuncts.is_empty() || self.scanner.consume(";") {
            let child = self.parse_node_with_relations(slot, get_relation(conjuncts.len()))?;
            conjuncts.push(self.build_goal(child));
        }
        self.scanner.expect("}")?;
        let next_child =
            create_wildcard_step(slot, get_relation(conjuncts.len()), self.allocate_slot());
        conjuncts.push(Goal::Not(Box::new(Goal::Step(next_child))));
        Ok(self.build_conjunction(conjuncts))
    }

    fn parse_relation(&mut self) -> Result<Relation, QueryError> {
        let start = self.scanner.find_token_start();
        let error = self.scanner.create_error("a relation such as `<`");
        let (operator, relation) = self.scanner.read_operator().ok_or(error)?;
        if matches!(operator, "<" | ">" | "." | ",") && self.scanner.consume_adjacent("+") {
            self.scanner.expect("(")?;
            let intermediate_description = self.parse_description()?;
            self.scanner.expect(")")?;
            if matches!(
                intermediate_description.test,
                NodeTest::SameNode(_) | NodeTest::SameLabel(_)
            ) {
                let range = self.scanner.get_range_from(start);
                return Err(QueryError::new(range, "a chain cannot refer to a named node"));
            }
            return Ok(Relation::Chain(Box::new(relation), intermediate_description));
        }
        // A number is a label unless a node follows it, as in `-NONE- < 0`.
        let is_adjacent = self.scanner.find_token_start() == start + operator.len();
        let mut lookahead = self.scanner;
        let number = lookahead.read_number().filter(|_| {
            is_adjacent
                || lookahead.find_token_start() > lookahead.get_range_from(0).len()
                    && lookahead.is_at_node()
        });
        let position = number.map(|number| if operator.ends_with('-') { -number } else { number });
        let relation = match (operator, position) {
            ("<" | "<-", Some(position)) => Relation::Child(ChildSelector::Position(position)),
            (">" | ">-", Some(position)) => Relation::Parent(ChildSelector::Position(position)),
            ("<<<" | "<<<-", Some(position)) => Relation::Leaf(Some(position)),
            _ => return Ok(relation),
        };
        self.scanner = lookahead;
        if position == Some(0) {
            return Err(QueryError::new(
                self.scanner.get_range_from(start),
                "positions count from 1",
            ));
        }
        Ok(relation)
    }

    fn parse_description(&mut self) -> Result<Description, QueryError> {
        let is_negated = self.scanner.consume("!");
        let reads_basic_category = self.scanner.consume("@");
        let start = self.scanner.find_token_start();
        let test = if let Some(source) = self.scanner.read_regex()? {
            let regex = Regex::new(source, self.scanner.get_range_from(start))?;
            NodeTest::Label(ValuePattern::Regex(Box::new(regex)))
        } else if self.scanner.consume("=") {
            NodeTest::SameNode(self.resolve_name()?)
        } else if self.scanner.consume("~") {
            NodeTest::SameLabel(self.resolve_name()?)
        } else {
            let mut labels = self.parse_labels()?;
            while self.scanner.consume_label_separator() {
                labels.extend(self.parse_labels()?);
            }
            match labels.as_slice() {
                [label] if label == "__" => NodeTest::Any,
                [label] if label == "_ROOT_" => NodeTest::Root,
                _ => NodeTest::Label(ValuePattern::from_literals(labels)),
            }
        };
        Ok(Description { test, is_negated, reads_basic_category })
    }

    /// Parses one label, or `$name` for the labels of a word list.
    fn parse_labels(&mut self) -> Result<Vec<String>, QueryError> {
        let start = self.scanner.find_token_start();
        let mut error = self.scanner.create_error("a label, a /regex/ or `__`");
        if self.scanner.peek_rest().starts_with(['.', ',', ':', ';', '?', '$', '#']) {
            error.message += "; write punctuation as a regex, such as `/^,$/`";
        }
        let is_word_list = self.scanner.consume("$");
        let word = self.scanner.read_word().ok_or(error)?;
        if is_word_list {
            return Ok(
                get_word_list(self.options, word, self.scanner.get_range_from(start))?.to_vec()
            );
        }
        // The `$` of `PRP$` belongs to the label wherever it cannot be the sibling relation.
        let mut lookahead = self.scanner;
        if lookahead.consume_adjacent("$") && !self.is_relation_operand(lookahead) {
            self.scanner = lookahead;
            return Ok(vec![format!("{word}$")]);
        }
        Ok(vec![word.to_owned()])
    }

    /// Returns whether the text at `scanner` can continue a relation that starts with `$`.
    fn is_relation_operand(&self, mut scanner: Scanner) -> bool {
        if scanner.consume_adjacent(".") || scanner.consume_adjacent(",") {
            true
        } else if scanner.consume("=") {
            scanner.read_word().is_some_and(|name| self.visible_names.contains(&name))
        } else {
            scanner.is_at_node()
        }
    }

    /// Parses each `#1%name` after `description`, and returns its group and variable.
    fn parse_variable_groups(
        &mut self,
        description: &Description,
    ) -> Result<Vec<(usize, usize)>, QueryError> {
        let group_count = match &description.test {
            NodeTest::Label(ValuePattern::Regex(regex)) => regex.group_count(),
            _ => return Ok(Vec::new()),
        };
        let mut variable_groups = Vec::new();
        loop {
            let start = self.scanner.find_token_start();
            if !self.scanner.consume("#") {
                return Ok(variable_groups);
            }
            self.increment_size()?;
            let group = self
                .scanner
                .read_number()
                .ok_or_else(|| self.scanner.create_error("a group number"))?;
            // A Tsurgeon script escapes `%`, which would start a comment.
            let has_separator =
                self.scanner.consume_adjacent("%") || self.scanner.consume_adjacent("\\%");
            let name = has_separator.then(|| self.scanner.read_word()).flatten();
            let name = name.ok_or_else(|| self.scanner.create_error("`%` and a variable name"))?;
            if group.unsigned_abs() >= group_count {
                let message = format!("the regular expression has no group {group}");
                return Err(QueryError::new(self.scanner.get_range_from(start), message));
            }
            variable_groups.push((group.unsigned_abs(), self.names.declare_variable(name)));
        }
    }

    fn parse_name(&mut self) -> Result<(&'a str, TextRange), QueryError> {
        let start = self.scanner.find_token_start();
        let name = self.scanner.read_word().ok_or_else(|| self.scanner.create_error("a name"))?;
        Ok((name, self.scanner.get_range_from(start)))
    }

    /// Parses a new name, and returns its slot, which the alternatives of a disjunction share.
    fn declare_name(&mut self) -> Result<usize, QueryError> {
        let (name, range) = self.parse_name()?;
        if self.visible_names.contains(&name) {
            let message =
                format!("`{name}` already names a node; write `={name}` alone to refer to it");
            return Err(QueryError::new(range, message));
        }
        self.visible_names.push(name);
        Ok(find_index(&self.names.nodes, name).unwrap_or_else(|| {
            let slot = self.allocate_slot();
            self.names.nodes.push((name.to_owned(), slot));
            slot
        }))
    }

    /// Parses a reference to a name, and returns its slot.
    fn resolve_name(&mut self) -> Result<usize, QueryError> {
        let (name, range) = self.parse_name()?;
        find_index(&self.names.nodes, name)
            .filter(|_| self.visible_names.contains(&name))
            .ok_or_else(|| QueryError::new(range, format!("no earlier node is named `{name}`")))
    }

    fn allocate_slot(&mut self) -> usize {
        self.slot_count += 1;
        self.slot_count - 1
    }

    fn increment_size(&mut self) -> Result<(), QueryError> {
        self.size += 1;
        if self.size <= MAX_QUERY_SIZE {
            return Ok(());
        }
        let range = self.scanner.get_range_from(self.scanner.find_token_start());
        Err(QueryError::new(
            range,
            format!("the pattern has more than {MAX_QUERY_SIZE} nodes and operators"),
        ))
    }

    fn build_goal(&self, node: NodePattern) -> TregexGoal {
        if node.conjuncts.is_empty() {
            return Goal::Step(node.step);
        }
        Goal::All(vec![Goal::Step(node.step), self.build_conjunction(node.conjuncts)])
    }

    fn build_conjunction(&self, conjuncts: Vec<TregexGoal>) -> TregexGoal {
        Goal::All(order_conjuncts(conjuncts, self.options.all_matches))
    }
}

fn create_wildcard_step(origin_slot: usize, relation: Relation, slot: usize) -> TregexStep {
    let description =
        Description { test: NodeTest::Any, is_negated: false, reads_basic_category: false };
    TregexStep {
        origin_slot,
        relation,
        description,
        variable_groups: Vec::new(),
        slot,
        is_named: false,
    }
}
