//! The statements that write a template's output.

use ruby_prism::GlobalVariableWriteNode;

use super::Lowering;
use crate::template::{OUTPUT, TEXT};
use crate::{Expr, OpaqueClass, TextKind};

impl Lowering<'_> {
    /// What an assignment stands for, if the translation of a template made it up.
    pub(super) fn template_output(&mut self, node: &GlobalVariableWriteNode<'_>) -> Option<Expr> {
        self.map?;
        match node.name().as_slice() {
            name if name == TEXT.as_bytes() => Some(Expr::Opaque(OpaqueClass::String)),
            name if name == OUTPUT.as_bytes() => {
                let value = self.expr(&node.value());
                Some(Expr::Interpolated { kind: TextKind::String, parts: self.list_of([value]) })
            }
            _ => None,
        }
    }
}
