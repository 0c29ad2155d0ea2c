//! Lays the joined table out as the files that `src/data.rs` includes.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::layout::{
    ALWAYS, ClassRow, ConstantRow, DeclarationRow, LibraryRow, MethodNameRow, MethodRow, MixinRow,
    NONE, Row, SourceRow, SourceSet, Span, Word, access,
};
use crate::signatures::Signatures;
use crate::sources::Sources;
use crate::table::{Class, Heading, MAIN, Mixin, Mixins, Side, Table, Value};

/// The contents of each file, by name.
pub(crate) fn files(table: &Table, signatures: &Signatures) -> BTreeMap<&'static str, Vec<u8>> {
    assert!(table.libraries.keys().take(ALWAYS.len()).eq(ALWAYS));
    let classes = || table.classes.iter().filter(|(_, class)| class.heading().is_some());
    let mut out = Output {
        signatures,
        libraries: table.libraries.keys().map(String::as_str).zip(0..).collect(),
        classes: classes().map(|(name, _)| name.as_str()).zip(0..).collect(),
        files: BTreeMap::new(),
        texts: BTreeMap::new(),
        sources: BTreeMap::new(),
        method_names: table
            .other_names
            .iter()
            .map(|(name, it)| (name.as_str(), it.clone()))
            .collect(),
    };
    for (name, library) in &table.libraries {
        let row = LibraryRow {
            name: out.text(name),
            versions: library.versions,
            loads: out.sources(&library.loads),
        };
        out.append("libraries", [row]);
    }
    for (name, class) in classes() {
        out.class(name, class);
    }
    let main_methods = out.methods(&table.classes[MAIN], Side::Instance);
    out.append("main_methods", [main_methods]);
    for (name, sources) in std::mem::take(&mut out.method_names) {
        let row = MethodNameRow { name: out.text(name), sources: out.sources(&sources) };
        out.append("method_names", [row]);
    }
    out.declarations("alias_names", "aliases", &signatures.aliases);
    out.declarations("interface_names", "interfaces", &signatures.interfaces);
    out.declarations("global_names", "types", &signatures.globals);
    out.files
}

struct Output<'a> {
    signatures: &'a Signatures,
    libraries: BTreeMap<&'a str, u32>,
    classes: BTreeMap<&'a str, u32>,
    files: BTreeMap<&'static str, Vec<u8>>,
    texts: BTreeMap<&'a str, Span>,
    sources: BTreeMap<Sources, SourceSet>,
    method_names: BTreeMap<&'a str, Sources>,
}

impl<'a> Output<'a> {
    fn class(&mut self, name: &'a str, class: &'a Class) {
        let generics = self.signatures.classes.get(name).map_or(NONE, |signature| {
            let ancestors: Vec<_> = signature.ancestor_args.iter().collect();
            self.encode("generics", &(&signature.type_params, ancestors))
        });
        let row = ClassRow {
            name: self.text(name),
            sources: self.sources(&class.sources()),
            is_module: u8::from(class.heading() == Some(&Heading::Module)),
            superclass: class.superclass().map_or(NONE, |superclass| self.classes[superclass]),
            instance_methods: self.methods(class, Side::Instance),
            singleton_methods: self.methods(class, Side::Singleton),
            constants: self.constants(name, class),
            includes: self.mixins(&class.includes),
            prepends: self.mixins(&class.prepends),
            extends: self.mixins(&class.extends),
            incomplete_instance: self.sources(&class.incomplete_instance),
            incomplete_singleton: self.sources(&class.incomplete_singleton),
            hidden_constants: self.sources(&class.hidden_constants),
            overrides_per_instance: self.sources(&class.overrides_per_instance),
            generics,
        };
        self.append("classes", [row]);
    }

    fn methods(&mut self, class: &'a Class, side: Side) -> Span {
        let mut rows = Vec::new();
        for ((_, name), entries) in class.methods.iter().filter(|((own, _), _)| *own == side) {
            for method in entries {
                if method.access != access::UNDEFINED {
                    self.method_names.entry(name).or_default().add(&method.sources);
                }
                let signature = method.signature.as_ref();
                rows.push(MethodRow {
                    name: self.text(name),
                    sources: self.sources(&method.sources),
                    access: method.access,
                    required: method.required,
                    most: method.most,
                    mutates: u8::from(signature.is_some_and(|signature| signature.mutates)),
                    overloads: signature
                        .map_or(NONE, |signature| self.encode("overloads", &signature.overloads)),
                });
            }
        }
        self.append("methods", rows)
    }

    fn constants(&mut self, owner: &str, class: &'a Class) -> Span {
        let mut rows = Vec::new();
        for (name, values) in &class.constants {
            let ty = self.signatures.constants.get(&(owner.into(), name.clone()));
            let ty = ty.map_or(NONE, |ty| self.encode("types", ty));
            for (value, sources) in values {
                // The signature describes the plain value, not one that a library has extended.
                let is_extended = *value == Value::Unknown && values.len() > 1;
                let ty = if is_extended { NONE } else { ty };
                let index = |name: &str| self.classes.get(name).copied().unwrap_or(NONE);
                let (module, value_class) = match value {
                    Value::Module(module) => (index(module), NONE),
                    Value::InstanceOf(class) => (NONE, index(class)),
                    Value::Unknown => (NONE, NONE),
                };
                rows.push(ConstantRow {
                    name: self.text(name),
                    sources: self.sources(sources),
                    module,
                    value_class,
                    ty,
                });
            }
        }
        self.append("constants", rows)
    }

    fn mixins(&mut self, mixins: &Mixins) -> Span {
        let row = |mixin: &Mixin| MixinRow {
            module: self.classes[mixin.module.as_str()],
            sources: self.sources(&mixin.sources),
        };
        let rows: Vec<_> = mixins.in_lookup_order().into_iter().map(row).collect();
        self.append("mixins", rows)
    }

    fn declarations<T: Serialize>(
        &mut self,
        names: &'static str,
        values: &'static str,
        declared: &'a BTreeMap<String, T>,
    ) {
        for (name, value) in declared {
            let row = DeclarationRow { name: self.text(name), value: self.encode(values, value) };
            self.append(names, [row]);
        }
    }

    fn sources(&mut self, sources: &Sources) -> SourceSet {
        if let Some(&set) = self.sources.get(sources) {
            return set;
        }
        let row = |(library, &versions): (&String, _)| SourceRow {
            library: self.libraries[library.as_str()],
            versions,
        };
        let rows: Vec<_> = sources.0.iter().map(row).collect();
        let span = self.append("sources", rows);
        let set = SourceSet { index: self.append("source_sets", [span]).start };
        self.sources.insert(sources.clone(), set);
        set
    }

    fn text(&mut self, text: &'a str) -> Word {
        let pool = self.files.entry("text").or_default();
        Word(*self.texts.entry(text).or_insert_with(|| extend(pool, text.as_bytes())))
    }

    /// Stores a value for decoding on first use, and gives its index among those of `file`.
    fn encode(&mut self, file: &'static str, value: &impl Serialize) -> u32 {
        let bytes = postcard::to_allocvec(value).expect("RBS is plain data");
        let span = extend(self.files.entry("encoded").or_default(), &bytes);
        self.append(file, [span]).start
    }

    fn append<R: Row>(&mut self, file: &'static str, rows: impl IntoIterator<Item = R>) -> Span {
        let bytes = self.files.entry(file).or_default();
        let count = |bytes: &[u8]| (bytes.len() / R::BYTES) as u32;
        let start = count(bytes);
        rows.into_iter().for_each(|row| row.write(bytes));
        Span { start, end: count(bytes) }
    }
}

fn extend(pool: &mut Vec<u8>, bytes: &[u8]) -> Span {
    let start = pool.len() as u32;
    pool.extend(bytes);
    Span { start, end: pool.len() as u32 }
}
