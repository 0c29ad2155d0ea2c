//! The class in which an application's helpers meet those of Rails, and each other.

use std::sync::Arc;

use rigor_ruby_syntax::name;

use super::Application;
use crate::file::RubyFile;
use crate::index::{FileId, Owner};
use crate::outline::Kind;
use crate::outline::expansion::ANY_ARGUMENTS;
use crate::types::Type;

impl Application<'_> {
    pub(super) fn add_views(&mut self, files: &[Arc<RubyFile>]) {
        let mut helpers = Vec::new();
        let files = (0..).map(FileId).zip(files);
        for (id, _) in files.filter(|(_, file)| file.path.contains("app/helpers/")) {
            let modules = self.index.declared_in(id).filter(|it| it.1 == Kind::Module);
            let modules = modules.filter(|(name, _)| name.as_str().ends_with("Helper"));
            helpers.extend(modules.map(|(name, _)| Owner::instance(name)));
        }
        if helpers.is_empty() {
            return;
        }
        let view = self.index.ensure(name!("ActionView::Base::<Views>"), false);
        let class = self.index.class_mut(view);
        (class.superclass, class.instance.includes) = (Some(name!("ActionView::Base")), helpers);
        for name in std::mem::take(&mut self.helpers) {
            self.generate(Owner::instance(view), name, ANY_ARGUMENTS, Type::DYNAMIC);
        }
    }
}
