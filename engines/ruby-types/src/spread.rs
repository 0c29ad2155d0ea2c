//! Taking a value apart.

use crate::table::{Data, Type};

impl Type {
    /// What the target at `position` gets when this value is taken apart.
    pub fn spread_at(self, position: usize) -> Self {
        self.map(|member| match (member.data(), member.class().map(|class| class.as_str())) {
            (Data::Tuple { items, .. }, _) => {
                items.get(position).map_or(Self::EXCUSED_NIL, |item| item.excuse_nil())
            }
            (_, Some("Array")) => {
                member.argument(0).or_dynamic().join(Self::EXCUSED_NIL).excuse_nil()
            }
            (
                _,
                Some(
                    "String" | "Symbol" | "Integer" | "Float" | "Hash" | "NilClass" | "TrueClass"
                    | "FalseClass",
                ),
            ) => {
                if position == 0 {
                    member.excuse_nil()
                } else {
                    Self::EXCUSED_NIL
                }
            }
            _ if member == Self::UNSEEN => member,
            _ => Self::DYNAMIC,
        })
    }

    /// The elements that `*value` gives.
    pub fn splatted(self) -> Self {
        self.map(|member| match member.class().map(|class| class.as_str()) {
            Some("Array" | "Range" | "Set") => member.argument(0),
            Some("NilClass") => Self::BOT,
            Some("String" | "Symbol" | "Integer" | "Float") => member,
            _ if member == Self::UNSEEN => member,
            _ => Self::DYNAMIC,
        })
    }
}
