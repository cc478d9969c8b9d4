//! Resolves the names of a Grew request, and compiles it to a program of the matcher.

use crate::binding::{Names, find_index};
use crate::error::QueryError;
use crate::grew::clause::{Clause, Name, Request, Term};
use crate::grew::constraint::{Constraint, Operand, Relation};
use crate::grew::feature::Feature;
use crate::grew::planner::{BoundSlots, Conjunction};
use crate::grew::step::{EdgeClause, GrewStep, Operation};
use crate::grew::value_test::ValueTest;
use crate::matcher::{Goal, Program};
use crate::value_pattern::ValuePattern;

#[derive(Default)]
struct Compiler {
    /// The names of the pattern, followed by those of the current `with` or `without` item.
    names: Names,
    slot_count: usize,
    /// The slots of the nodes whose name ends with `$`.
    non_injective_slots: Vec<usize>,
    /// Whether the groups of regular expressions are bound, which holds only in the pattern.
    binds_variables: bool,
}

/// Compiles `request`, and returns the names that its pattern binds.
pub(crate) fn compile_request(request: Request) -> Result<(Program<GrewStep>, Names), QueryError> {
    let mut compiler = Compiler { binds_variables: true, ..Compiler::default() };
    let mut bound = BoundSlots::default();
    let mut goals = compiler.compile_item(request.pattern, &mut bound)?;
    compiler.binds_variables = false;
    let (node_count, edge_count) = (compiler.names.nodes.len(), compiler.names.edges.len());
    for (items, is_negated) in [(request.with_items, false), (request.without_items, true)] {
        for clauses in items {
            let item = Box::new(Goal::All(compiler.compile_item(clauses, &mut bound.clone())?));
            goals.push(if is_negated { Goal::Not(item) } else { Goal::Once(item) });
            compiler.names.nodes.truncate(node_count);
            compiler.names.edges.truncate(edge_count);
        }
    }
    let program = Program {
        goal: Goal::All(goals),
        slot_count: compiler.slot_count,
        variable_count: compiler.names.variables.len(),
        root_slot: compiler.names.nodes.first().map(|&(_, slot)| slot),
    };
    Ok((program, compiler.names))
}

impl Compiler {
    /// Compiles the `clauses` of an item that is matched after the slots in `bound`.
    fn compile_item(
        &mut self,
        clauses: Vec<Clause>,
        bound: &mut BoundSlots,
    ) -> Result<Vec<Goal<GrewStep>>, QueryError> {
        let outer_node_count = self.names.nodes.len();
        self.declare_names(&clauses)?;
        let nodes = self.names.nodes[outer_node_count..].iter().map(|&(_, slot)| slot).collect();
        let mut conjunction = Conjunction { nodes, ..Conjunction::default() };
        for clause in clauses {
            self.add_clause(clause, &mut conjunction)?;
        }
        Ok(conjunction.plan(bound, &self.non_injective_slots))
    }

    /// Declares the edges of `clauses`, and then each node that they mention outside a term.
    fn declare_names(&mut self, clauses: &[Clause]) -> Result<(), QueryError> {
        for clause in clauses {
            if let Clause::Edge { name: Some((name, range)), .. } = *clause {
                if self.find_edge(name).or(find_index(&self.names.nodes, name)).is_some() {
                    return Err(QueryError::new(range, format!("`{name}` is declared twice")));
                }
                let slot = self.allocate_slot();
                self.names.edges.push((name.to_owned(), slot));
            }
        }
        for clause in clauses {
            let names = match *clause {
                Clause::Node(name, _) => [Some(name), None],
                Clause::Edge { ends, .. } => ends,
                Clause::Relation(left, _, right) => [Some(left), Some(right)],
                _ => continue,
            };
            for (name, _) in names.into_iter().flatten() {
                if self.find_edge(name).or(find_index(&self.names.nodes, name)).is_none() {
                    let slot = self.allocate_slot();
                    self.names.nodes.push((name.to_owned(), slot));
                    self.non_injective_slots.extend(name.ends_with('$').then_some(slot));
                }
            }
        }
        Ok(())
    }

    fn add_clause(
        &mut self,
        clause: Clause,
        conjunction: &mut Conjunction,
    ) -> Result<(), QueryError> {
        let constraint = match clause {
            Clause::Node(name, alternatives) => {
                let slot = self.resolve_node(name)?;
                let mut branches = Vec::new();
                for tests in alternatives {
                    let goals = tests.into_iter().map(|(feature, test)| {
                        Ok(self.compile_test(Term::Feature(name, feature), test)?.1)
                    });
                    branches.push(goals.collect::<Result<Vec<_>, QueryError>>()?);
                }
                let goals = match <[_; 1]>::try_from(branches) {
                    Ok([goals]) => goals,
                    Err(branches) => vec![Goal::Once(Box::new(Goal::Any(
                        branches.into_iter().map(Goal::All).collect(),
                    )))],
                };
                conjunction.filters.extend(goals.into_iter().map(|goal| (vec![slot], goal)));
                return Ok(());
            }
            Clause::Edge { name, ends: [source, target], label } => {
                let resolve_end =
                    |end: Option<Name>| end.map(|name| self.resolve_node(name)).transpose();
                let ends = [resolve_end(source)?, resolve_end(target)?];
                let slot = name
                    .and_then(|(name, _)| self.find_edge(name))
                    .unwrap_or_else(|| self.allocate_slot());
                let edge = EdgeClause { slot, ends, label };
                if name.is_none() && ends.contains(&None) {
                    let goal =
                        Goal::Once(Box::new(Goal::Step(GrewStep(Operation::BindEdge(edge)))));
                    conjunction.filters.push((ends.into_iter().flatten().collect(), goal));
                } else {
                    conjunction.edges.push(edge);
                }
                return Ok(());
            }
            Clause::Test(term, test) => {
                conjunction.filters.push(self.compile_test(term, test)?);
                return Ok(());
            }
            Clause::Relation(left, operator, right) => {
                self.resolve_relation(left, operator, right)?
            }
            Clause::Comparison(left, operator, right) => Constraint::Comparison(
                self.resolve_term(left)?,
                operator,
                self.resolve_term(right)?,
            ),
            Clause::Property(property, expected) => Constraint::Property(property, expected),
        };
        conjunction
            .filters
            .push((constraint.collect_slots(), Goal::Step(GrewStep(Operation::Check(constraint)))));
        Ok(())
    }

    /// Returns the slots that `term` reads, and the goal that applies `test` to it.
    fn compile_test(
        &mut self,
        term: Term,
        test: ValueTest,
    ) -> Result<(Vec<usize>, Goal<GrewStep>), QueryError> {
        let variable_prefix = match term {
            Term::Feature((name, _), feature) if self.binds_variables => {
                Some(format!("{name}.{feature}"))
            }
            _ => None,
        };
        let operand = self.resolve_term(term)?;
        let slots = operand.get_slots().to_vec();
        let operation = match (test, variable_prefix) {
            (ValueTest::Matches(ValuePattern::Regex(regex)), Some(prefix))
                if regex.group_count() > 1 =>
            {
                let mut variable_groups = Vec::new();
                for (group, name) in regex.iter_group_names().enumerate().skip(1) {
                    variable_groups
                        .push((group, self.names.declare_variable(&format!("{prefix}.{group}"))));
                    variable_groups
                        .extend(name.map(|name| (group, self.names.declare_variable(name))));
                }
                Operation::Capture { operand, regex, variable_groups }
            }
            (test, _) => Operation::Check(Constraint::Test(operand, test)),
        };
        Ok((slots, Goal::Step(GrewStep(operation))))
    }

    fn resolve_relation(
        &self,
        left: Name,
        operator: &str,
        right: Name,
    ) -> Result<Constraint, QueryError> {
        let (first, second) =
            if matches!(operator, ">" | ">>") { (right, left) } else { (left, right) };
        let edges = [self.find_edge(first.0), self.find_edge(second.0)];
        let relation = match (operator, edges) {
            ("<" | ">", [None, None]) => Relation::ImmediatelyPrecedes,
            ("<<" | ">>", [None, None]) => Relation::Precedes,
            ("->>", [None, None]) => Relation::Dominates,
            ("<<" | ">>", [None, Some(_)]) => Relation::NodeInsideEdge,
            ("<<" | ">>", [Some(_), Some(_)]) => Relation::EdgeInsideEdge,
            ("><", [Some(_), Some(_)]) => Relation::Crosses,
            ("<>", [Some(_), Some(_)]) => Relation::IsDisjoint,
            _ => {
                let describe = |(name, _): Name| {
                    format!("the {} `{name}`", self.find_edge(name).map_or("node", |_| "edge"))
                };
                let message =
                    format!("`{operator}` cannot relate {} to {}", describe(left), describe(right));
                return Err(QueryError::new(left.1.cover(right.1), message));
            }
        };
        let resolve =
            |name: Name| self.find_edge(name.0).map_or_else(|| self.resolve_node(name), Ok);
        Ok(Constraint::Relation(relation, [resolve(first)?, resolve(second)?]))
    }

    fn resolve_term(&self, term: Term) -> Result<Operand, QueryError> {
        Ok(match term {
            Term::Feature(name, feature) => match (self.find_edge(name.0), feature) {
                (Some(slot), "length" | "delta") => {
                    Operand::EdgeDistance { slot, is_signed: feature == "delta" }
                }
                (Some(slot), _) => Operand::EdgeFeature(slot, feature.to_owned()),
                (None, "__id__") => Operand::NodePosition(self.resolve_node(name)?),
                (None, _) => {
                    Operand::NodeFeature(self.resolve_node(name)?, Feature::from_name(feature))
                }
            },
            Term::Metadata(key) => Operand::Metadata(key.to_owned()),
            Term::Distance { ends: [start, end], is_signed } => Operand::NodeDistance {
                slots: [self.resolve_node(start)?, self.resolve_node(end)?],
                is_signed,
            },
            Term::Number(number) => Operand::Number(number),
        })
    }

    fn resolve_node(&self, (name, range): Name) -> Result<usize, QueryError> {
        find_index(&self.names.nodes, name).ok_or_else(|| {
            let message = match self.find_edge(name) {
                Some(_) => format!("`{name}` is an edge, but a node is expected"),
                None => format!("`{name}` is not declared; add a clause such as `{name} []`"),
            };
            QueryError::new(range, message)
        })
    }

    fn find_edge(&self, name: &str) -> Option<usize> {
        find_index(&self.names.edges, name)
    }

    fn allocate_slot(&mut self) -> usize {
        self.slot_count += 1;
        self.slot_count - 1
    }
}
