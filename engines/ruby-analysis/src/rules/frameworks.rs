//! The names that a framework looks up as the program runs: attributes, templates, actions and
//! translations.

use rigor_core::Explain;
use rigor_ruby_index::{ExpectedCall, Owner, Weight, spelling};
use rigor_ruby_infer::{Complaint, Fault, Finding};
use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Bound, Type};

use super::arguments::{ARGUMENT_TYPE_MISMATCH, UNLIKELY_ARGUMENTS, WRONG_ARITY, WRONG_KEYWORD};
use super::constants::{UNDEFINED, UNKNOWN};
use super::evidence::Evidence;
use super::report::Report;
use super::rule::{ERROR, INFO, Rule, SUPPRESSION, WARNING};
use crate::model::Model;

/// A file that calls one of these renders a template only if it is there.
const TEMPLATE_TESTS: [&str; 3] = ["any_templates?", "lookup_context", "template_exists?"];

/// A query names a column or an association that its model does not have.
///
/// # Fires when
///
/// - A key of `where` or `find_by`, or a symbol in `order` or `pluck`, is no attribute of the model.
/// - A name in `includes`, `preload`, `joins` or `through:` is no association.
///
/// ```ruby
/// ActiveRecord::Schema.define { create_table("books") { |t| t.string "title" } }
/// class Book < ActiveRecord::Base; end
/// Book.where(caption: "Emma")
/// ```
///
/// # Does not fire when
///
/// - The name is in an SQL string, is an alias that some query selects, or may be a joined table's.
/// - A migration that is newer than the schema names it.
///
/// ```ruby
/// ActiveRecord::Schema.define { create_table("books") { |t| t.string "title" } }
/// class Book < ActiveRecord::Base; end
/// Book.select("COUNT(*) AS tally").order(:tally)
/// ```
#[derive(Explain)]
#[explain(id = "call.unknown-attribute", severity = "error", since = "0.2.0", suppression = SUPPRESSION)]
struct UnknownAttribute;

pub(super) const UNKNOWN_ATTRIBUTE: Rule = Rule::new::<UnknownAttribute>([WARNING, ERROR, ERROR]);

/// A template or a partial is rendered that does not exist.
///
/// # Fires when
///
/// - No file under `app/views` has that name, in any format.
///
/// ```ruby
/// class BooksController < ActionController::Base
///   def show = render(:overview)
/// end
/// ```
///
/// # Does not fire when
///
/// - The name is computed, or its folder is named after a gem.
///
/// ```ruby
/// class BooksController < ActionController::Base
///   def show = render(params[:page])
/// end
/// ```
#[derive(Explain)]
#[explain(id = "call.missing-template", severity = "error", since = "0.2.0", suppression = SUPPRESSION)]
struct MissingTemplate;

pub(super) const MISSING_TEMPLATE: Rule = Rule::new::<MissingTemplate>([WARNING, ERROR, ERROR]);

/// A route leads to an action that has neither a method nor a template.
///
/// # Fires when
///
/// - The route is written out, as by `get` or `root`, and its controller lacks the action.
///
/// ```ruby
/// class BooksController < ActionController::Base; end
/// Rails.application.routes.draw { get "shelf", to: "books#shelf" }
/// ```
///
/// # Does not fire when
///
/// - `resources` only implies the route.
///
/// ```ruby
/// class BooksController < ActionController::Base; end
/// Rails.application.routes.draw { resources :books }
/// ```
#[derive(Explain)]
#[explain(id = "call.missing-action", severity = "warning", since = "0.2.0", suppression = SUPPRESSION)]
struct MissingAction;

pub(super) const MISSING_ACTION: Rule = Rule::new::<MissingAction>([INFO, WARNING, ERROR]);

/// A translation is looked up that the default locale lacks.
///
/// # Fires when
///
/// - The literal key of `t` or `I18n.t` is in no file of a `locales` folder, and is not stored by code.
///
/// ```ruby
/// require "rails"
/// I18n.backend.store_translations(:en, greeting: "Hello")
/// I18n.t("farewell")
/// ```
///
/// # Does not fire when
///
/// - The call has a `default:` or a `locale:`, or is in a test.
/// - The key lies in a namespace of Rails or of a gem.
/// - The application has no locale files, or gets translations from elsewhere too.
///
/// ```ruby
/// require "rails"
/// I18n.backend.store_translations(:en, greeting: "Hello")
/// I18n.t("farewell", default: "Goodbye")
/// ```
#[derive(Explain)]
#[explain(id = "call.missing-translation", severity = "warning", since = "0.2.0", suppression = SUPPRESSION)]
struct MissingTranslation;

pub(super) const MISSING_TRANSLATION: Rule =
    Rule::new::<MissingTranslation>([INFO, WARNING, ERROR]);

pub(super) fn judge(complaint: &Complaint, finding: &Finding, model: &Model) -> Option<Report> {
    let (mut is_sure, mut suggestion) = (complaint.is_sure, complaint.suggestion);
    if let Some((receiver, name)) = complaint.subject {
        let evidence = Evidence {
            is_symbol: true,
            is_attribute: complaint.fault == Fault::Attribute,
            ..Evidence::new(model, finding.body.file, name)
        };
        let doubt = match receiver.is_dynamic() {
            _ if receiver == Type::BOT => evidence.is_mentioned().then_some(Weight::Covers),
            true if !evidence.is_unheard_of()
                || !evidence.trusts_origin_at(finding.body, finding.span) =>
            {
                Some(Weight::Covers)
            }
            true => evidence.doubt_of_frameworks(None, None).max(Some(Weight::Weakens)),
            false => evidence.doubt_of_all(receiver, false),
        };
        if doubt == Some(Weight::Covers)
            || doubt.is_some() && evidence.is_familiar()
            || evidence.is_excused()
        {
            return None;
        }
        is_sure &= doubt.is_none();
        let names = receiver
            .members()
            .filter_map(Owner::of)
            .flat_map(|it| model.index.method_names(it, false));
        suggestion = spelling::suggestion(name.as_str(), names);
    }
    let vocabulary = &model.files.get(finding.body.file).vocabulary;
    if complaint.fault == Fault::Template
        && TEMPLATE_TESTS.iter().any(|it| vocabulary.uses(Name::new(it)))
    {
        return None;
    }
    let rule = match (complaint.fault, is_sure) {
        // A test may store translations of its own.
        (Fault::Translation, _) if model.index.is_test(finding.body.file) => return None,
        (Fault::Translation, _) => MISSING_TRANSLATION,
        (Fault::Class, true) => UNDEFINED,
        (Fault::Class, false) => UNKNOWN,
        (_, false) => UNLIKELY_ARGUMENTS,
        (Fault::Count, _) => WRONG_ARITY,
        (Fault::Keyword, _) => WRONG_KEYWORD,
        (Fault::Value, _) => ARGUMENT_TYPE_MISMATCH,
        (Fault::Attribute, _) => UNKNOWN_ATTRIBUTE,
        (Fault::Template, _) => MISSING_TEMPLATE,
    };
    Some(Report::new(rule, finding.span, complaint.message.clone()).suggesting(suggestion))
}

pub(super) fn judge_expected(call: &ExpectedCall, model: &Model) -> Option<Report> {
    let (owner, evidence) = (Owner::of(call.receiver)?, Evidence::new(model, call.file, call.name));
    let is_missing = model
        .index
        .dispatch(owner, call.receiver.bound() == Bound::Exact, call.name)
        .methods
        .is_empty();
    let is_covered = evidence.is_excused()
        || evidence.doubt_of_absence(call.receiver, false) == Some(Weight::Covers);
    (is_missing && !is_covered)
        .then(|| Report::new(MISSING_ACTION, call.span, call.message.clone()))
}
