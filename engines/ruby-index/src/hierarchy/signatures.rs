//! The project's signatures, where it takes the hierarchy to find them.

use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};

use super::model::Hierarchy;
use crate::declared::DeclaredMethod;
use crate::ids::{BodyRef, Owner};

impl Hierarchy {
    /// The signature of the method that has this body.
    pub fn signature_of_body(&self, body: BodyRef) -> Option<&DeclaredMethod> {
        let declared = &self.declared;
        let name = self.context(body).method.filter(|&name| declared.has_method_named(name))?;
        declared.annotation(body).or_else(|| {
            let method = declared.method(self.this(body)?, name)?;
            (method.body.is_none() && !method.partial).then_some(method)
        })
    }

    /// The declared type of an instance variable of an object that has `owner`'s methods.
    pub fn declared_variable(&self, owner: Owner, name: Name) -> Option<Type> {
        if self.declared.variables.is_empty() {
            return None;
        }
        self.chain(owner).iter().find_map(|&link| {
            let declared = *self.declared.variables.get(&(link, name))?;
            Some(self.declared.bindings(owner.ty(Bound::Below), link).apply(declared))
        })
    }
}
