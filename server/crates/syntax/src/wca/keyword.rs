//! The keywords that start actions.

use treewright_base::Symbol;

use crate::model::action::Action;

/// An action keyword, represented as that action with a blank label.
#[derive(Clone, Copy)]
pub(super) struct Keyword(pub Action);

impl Keyword {
    const ALL: [Self; 6] = [
        Self(Action::Shift),
        Self(Action::Reduce(Symbol::BLANK)),
        Self(Action::Unary(Symbol::BLANK)),
        Self(Action::Left(Symbol::BLANK)),
        Self(Action::Right(Symbol::BLANK)),
        Self(Action::Swap),
    ];

    /// Returns the keyword that equals `text`, ignoring ASCII case.
    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|keyword| keyword.0.keyword().eq_ignore_ascii_case(text))
    }

    /// Returns the keyword within edit distance 1 of `text`.
    pub fn find_nearest(text: &str) -> Option<Self> {
        Self::parse(text).or_else(|| {
            let text = (text.len() <= "reduce".len() + 2).then(|| text.to_lowercase())?;
            Self::ALL
                .into_iter()
                .find(|keyword| strsim::osa_distance(keyword.0.keyword(), &text) <= 1)
        })
    }

    pub fn takes_label(self) -> bool {
        self.0.label().is_some()
    }

    pub fn with_label(self, label: Symbol) -> Action {
        match self.0 {
            Action::Reduce(_) => Action::Reduce(label),
            Action::Unary(_) => Action::Unary(label),
            Action::Left(_) => Action::Left(label),
            Action::Right(_) => Action::Right(label),
            action => action,
        }
    }
}
