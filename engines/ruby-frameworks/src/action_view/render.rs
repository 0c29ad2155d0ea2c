//! `render` and its kin: which templates they lead to, and with which locals.

use rigor_ruby_index::{Callable, Inquiry, Owner, ProjectKind};
use rigor_ruby_infer::{Complaint, Fault, GivenLocal, Message, Review, TemplateLocal};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Data, Type};

use super::requests::{Request, element, is_rendering, requests};
use super::templates::{self, find, folder_of, is_named_after_gem, key_of, may_be_folder_of_gem};
use super::{jbuilder, views};

/// Who renders, which decides where a name with no folder is looked for.
#[derive(Clone, Copy, PartialEq)]
enum Renderer {
    Controller(Name),
    View,
    /// It may not be Rails at all, so nothing is reported.
    Unknown,
}

pub(super) fn review(index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
    if !is_rendering(message.name.as_str()) && message.option("partial").is_none() {
        return;
    }
    let renderers: Vec<_> = message
        .receiver
        .without_nil()
        .filter(|it| it != Type::UNSEEN)
        .members()
        .map(|it| renderer(index, it))
        .collect();
    let renderer = match *renderers {
        [only] => only,
        _ if renderers.iter().all(|it| *it == Renderer::View) => Renderer::View,
        _ => Renderer::Unknown,
    };
    let rendering = Rendering { index, message, renderer };
    let in_controller = matches!(renderer, Renderer::Controller(_));
    requests(message, in_controller).iter().for_each(|request| rendering.follow(request, review));
}

fn renderer(index: &Inquiry<'_>, member: Type) -> Renderer {
    match member.class() {
        Some(class) if index.is_below(class, name!("AbstractController::Base")) => {
            Renderer::Controller(class)
        }
        Some(class)
            if class == views() || class == jbuilder::json() || index.is_below(class, views()) =>
        {
            Renderer::View
        }
        _ => Renderer::Unknown,
    }
}

struct Rendering<'a, 'i> {
    index: &'a Inquiry<'i>,
    message: &'a Message<'a>,
    renderer: Renderer,
}

impl Rendering<'_, '_> {
    fn follow(&self, request: &Request, review: &mut Review) {
        let named = self
            .message
            .type_of(request.at)
            .without_nil()
            .filter(|it| it != Type::UNSEEN && it != Type::FALSE);
        for member in named.members() {
            match member.as_name() {
                Some(name) => {
                    self.follow_name(request, name.as_str(), request.object, true, review)
                }
                None => self.follow_records(request, member, review),
            }
        }
    }

    /// A record has a partial that is named after its class.
    fn follow_records(&self, request: &Request, given: Type, review: &mut Review) {
        let is_list = element(given) != Type::DYNAMIC;
        for record in if is_list { element(given) } else { given }.without_nil().members() {
            let has_own_way = |class| {
                [name!("to_partial_path"), name!("render_in")].iter().any(|&name| {
                    let methods = &self.index.dispatch(Owner::instance(class), false, name).methods;
                    methods.iter().any(|method| !matches!(method.callable, Callable::Builtin(_)))
                })
            };
            match record
                .class()
                .filter(|&it| !has_own_way(it))
                .and_then(|it| Some((it, folder_of(self.index, it)?)))
            {
                Some((class, key)) => {
                    let request = Request { is_collection: is_list, is_partial: false, ..*request };
                    let is_sure = self.index.heirs(Owner::instance(class)).is_empty();
                    self.follow_name(&request, key.as_str(), Some(record), is_sure, review);
                }
                None => pass(request, None, request.alias, request.object, review),
            }
        }
    }

    fn follow_name(
        &self,
        request: &Request,
        name: &str,
        object: Option<Type>,
        is_sure: bool,
        review: &mut Review,
    ) {
        let (folder, last) = name
            .trim_start_matches('/')
            .rsplit_once('/')
            .map_or((None, name.trim_start_matches('/')), |it| (Some(it.0), it.1));
        let stem = last.split('.').next().unwrap_or_default();
        let file = if request.is_partial { format!("_{stem}") } else { stem.to_owned() };
        let local = request.alias.or(Some(Name::new(stem.trim_start_matches('_'))));
        let folders = folder.map_or_else(|| self.own_folders(), |folder| vec![folder]);
        let found = folders.iter().find_map(|folder| find(self.index, &format!("{folder}/{file}")));
        match found {
            Some(paths) if !paths.is_empty() => {
                paths.iter().for_each(|&path| pass(request, Some(path), local, object, review));
                review.complaints.extend(
                    self.check_strict_locals(request, &paths, local.filter(|_| object.is_some()))
                        .map(|it| (request.at, it)),
                );
            }
            Some(_) => pass(request, None, local, object, review),
            None => {
                pass(request, None, local, object, review);
                let is_elsewhere = folder.is_none()
                    && self.may_look_elsewhere()
                    && templates::is_in_some_folder(self.index, &file);
                let is_of_gem = folders.iter().any(|it| {
                    is_named_after_gem(&format!("{it}/{file}"), |it| {
                        may_be_folder_of_gem(self.index, it)
                    })
                });
                if is_sure && !is_elsewhere && !is_of_gem && self.renderer != Renderer::Unknown {
                    review.complaints.push((
                        request.at,
                        self.missing(name, file.starts_with('_'), folder.is_some()),
                    ));
                }
            }
        }
    }

    fn missing(&self, name: &str, is_partial: bool, has_folder: bool) -> Complaint {
        let world = self.index.world;
        let may_be_elsewhere = world.kind == ProjectKind::Library
            || self.inherits_unread()
            || self.index.tag(templates::top_folders(), templates::unread_folder()).is_some()
            || has_folder && !world.unknown_gems.is_empty() && !self.has_folder_of(name);
        let kind = if is_partial { "partial" } else { "template" };
        Complaint {
            is_sure: !may_be_elsewhere,
            ..Complaint::new(Fault::Template, format!("missing {kind} `{name}`"))
        }
    }

    fn inherits_unread(&self) -> bool {
        let Renderer::Controller(class) = self.renderer else { return false };
        self.index.chain(Owner::instance(class)).contains(&Owner::unknown())
    }

    fn has_folder_of(&self, name: &str) -> bool {
        name.trim_start_matches('/')
            .split('/')
            .next()
            .is_some_and(|top| self.index.tag(templates::top_folders(), Name::new(top)).is_some())
    }

    fn own_folders(&self) -> Vec<&str> {
        match self.renderer {
            Renderer::Controller(class) => self
                .index
                .superclasses(class)
                .filter_map(|it| folder_of(self.index, it))
                .map(Name::as_str)
                .collect(),
            _ => key_of(self.message.path)
                .and_then(|key| Some(key.rsplit_once('/')?.0))
                .into_iter()
                .collect(),
        }
    }

    /// A name with no folder is looked for in the folders of whichever controller runs the code.
    fn may_look_elsewhere(&self) -> bool {
        let Renderer::Controller(class) = self.renderer else { return true };
        let is_custom = |name| self.index.project_defines(name);
        !self.index.heirs(Owner::instance(class)).is_empty()
            || [name!("controller_path"), name!("local_prefixes"), name!("_prefixes")]
                .into_iter()
                .any(is_custom)
    }

    /// `implied` is the local that the template gets besides those that are written.
    fn check_strict_locals(
        &self,
        request: &Request,
        paths: &[Name],
        implied: Option<Name>,
    ) -> Option<Complaint> {
        let given: &[(Type, Type)] = match request.locals.map(Type::data) {
            None => &[],
            Some(Data::Shape { entries, .. })
                if self.message.receiver.class() != Some(jbuilder::json()) =>
            {
                entries
            }
            Some(_) => return None,
        };
        let objection = |&path: &Name| {
            let declared = templates::strict_locals_of(self.index, path)?;
            let has = |list: &[(Type, Type)], name: Name| {
                list.iter().any(|it| it.0.as_name() == Some(name))
            };
            let is_counted = |name: Name| {
                request.is_collection
                    && ["_counter", "_iteration"].iter().any(|it| name.as_str().ends_with(it))
            };
            let mut required =
                declared.iter().filter(|it| it.1 == Type::TRUE).filter_map(|it| it.0.as_name());
            let missing = required
                .find(|&name| !has(given, name) && Some(name) != implied && !is_counted(name));
            let unknown = given
                .iter()
                .filter_map(|it| it.0.as_name())
                .find(|&name| !has(declared, name) && !has(declared, name!("**")));
            (missing.map(|name| format!("missing local `{name}:` for {path}")))
                .or(unknown.map(|name| format!("unknown local `{name}:` for {path}")))
        };
        let objections: Vec<_> = paths.iter().map(objection).collect::<Option<_>>()?;
        objections
            .into_iter()
            .next()
            .filter(|_| self.renderer != Renderer::Unknown)
            .map(|it| Complaint::new(Fault::Keyword, it))
    }
}

/// Gives a template, or any if that is `None`, what a request has for it.
fn pass(
    request: &Request,
    template: Option<Name>,
    local: Option<Name>,
    object: Option<Type>,
    review: &mut Review,
) {
    let mut give = |local, ty| review.locals.push((TemplateLocal { template, local }, ty));
    give(GivenLocal::None, Type::DYNAMIC);
    for locals in request.locals.into_iter().flat_map(|it| it.without_nil().members()) {
        match locals.data() {
            Data::Shape { entries, .. } => entries.iter().for_each(|&(key, ty)| {
                give(key.as_name().map_or(GivenLocal::Unnamed, GivenLocal::Named), ty)
            }),
            Data::Unseen => {}
            _ => give(GivenLocal::Unnamed, Type::DYNAMIC),
        }
    }
    if let (Some(local), Some(object)) = (local, object) {
        give(GivenLocal::Named(local), object);
        for (ending, ty) in [("counter", Type::INTEGER), ("iteration", Type::DYNAMIC)]
            .into_iter()
            .filter(|_| request.is_collection)
        {
            give(GivenLocal::Named(Name::new(&format!("{local}_{ending}"))), ty);
        }
    }
}
