# Every error that `rigor check` may report on the code that .ci/checks/corpus reads.
# Each is a line that fails whenever it is reached, or that contradicts a declared signature.
# The reasons are model-labelled. `count` is how often the file has the error, if more than once.

- file: fiddle/lib/fiddle/value.rb
  rule: call.undefined-method
  message: "undefined method `bind_at_call` for Fiddle::Function"
  reason: "Neither the gem's Ruby nor its extension defines it."

- file: irb/lib/irb/input-method.rb
  rule: call.wrong-arity
  message: "wrong number of arguments to `IRB::RelineInputMethod#initialize` (given 0, expected 1)"
  reason: "A bare `super` passes no arguments, and the parent's constructor needs the completor."

- file: irb/lib/irb/ext/loader.rb
  rule: call.undefined-method
  message: "undefined method `scanner` for nil: nothing sets `@irb`"
  reason: "`IrbLoader#old` reads a variable that its one includer never sets. Nothing calls it."

- file: irb/lib/irb/ext/loader.rb
  rule: call.undefined-method
  message: "undefined method `signal_status` for nil: nothing sets `@irb`"
  reason: "`IrbLoader#old` reads a variable that its one includer never sets. Nothing calls it."

- file: irb/lib/irb/ext/loader.rb
  rule: call.undefined-method
  message: "undefined method `scanner=` for nil: nothing sets `@irb`"
  reason: "`IrbLoader#old` reads a variable that its one includer never sets. Nothing calls it."

- file: minitest/design_rationale.rb
  rule: const.undefined
  message: "uninitialized constant `SubThingy`"
  reason: "The file is an illustration that cannot run, and nothing defines the class."

- file: net-imap/lib/net/imap/sequence_set.rb
  rule: call.argument-type-mismatch
  message: "`String#include?` expects String, but is given Regexp"
  reason: "`String#include?` takes no Regexp, so every String raises TypeError."

- file: net-imap/lib/net/imap/sasl/login_authenticator.rb
  rule: const.undefined
  message: "uninitialized constant `ResponseParseError`"
  reason: "The class is opened by its full path, so the constants of Net::IMAP are not in scope."

- file: rbs/lib/rbs/test/setup.rb
  rule: call.argument-type-mismatch
  message: "`RBS.logger_level=` expects Integer | nil, but is given String, by its declared signature"
  reason: "It runs, but contradicts sig/rbs.rbs, which declares the level as `Integer?`."

- file: rbs/lib/rbs/test/tester.rb
  rule: call.wrong-keyword
  message: "missing keywords `instance_class:`, `class_class:` for `RBS::Test::TypeCheck.new`"
  reason: "It runs, but contradicts sig/test/type_check.rbs, which declares both keywords as required."

- file: rbs/Rakefile
  rule: call.wrong-keyword
  message: "missing keyword `version:` for `RBS::EnvironmentLoader#add`, by its declared signature"
  reason: "It runs, but contradicts sig/environment_loader.rbs, which declares the keyword as required."

- file: rdoc/lib/rdoc/markup/attribute_manager.rb
  rule: flow.always-raises
  message: "`<<` raises FrozenError: this String is frozen"
  count: 3
  reason: "`line = \"\"` is frozen by the file's magic comment."

- file: rdoc/lib/rdoc/code_object/require.rb
  rule: call.undefined-method
  message: "undefined method `all_files_hash` for singleton(RDoc::TopLevel)"
  count: 2
  reason: "Nothing in the gem defines it."

- file: rdoc/lib/rdoc/code_object/require.rb
  rule: call.undefined-method
  message: "undefined method `all_files` for singleton(RDoc::TopLevel)"
  reason: "The method is RDoc::Store's."

- file: rexml/lib/rexml/dtd/dtd.rb
  rule: call.undefined-method
  message: "undefined method `PATTERN_RE` for singleton(REXML::DTD::ElementDecl)"
  reason: "It is written as a call, with a dot, and there is no such method."

- file: rexml/lib/rexml/dtd/dtd.rb
  rule: call.undefined-method
  message: "undefined method `PATTERN_RE` for singleton(REXML::DTD::AttlistDecl)"
  reason: "It is written as a call, with a dot, and there is no such method."

- file: rexml/lib/rexml/dtd/dtd.rb
  rule: call.undefined-method
  message: "undefined method `PATTERN_RE` for singleton(REXML::DTD::EntityDecl)"
  reason: "It is written as a call, with a dot, and there is no such method."

- file: rexml/lib/rexml/dtd/dtd.rb
  rule: call.undefined-method
  message: "undefined method `PATTERN_RE` for singleton(REXML::Comment)"
  reason: "It is written as a call, with a dot, and there is no such method."

- file: rexml/lib/rexml/dtd/dtd.rb
  rule: call.undefined-method
  message: "undefined method `PATTERN_RE` for singleton(REXML::DTD::NotationDecl)"
  reason: "It is written as a call, with a dot, and there is no such method."

- file: rexml/lib/rexml/dtd/entitydecl.rb
  rule: const.undefined
  message: "uninitialized constant `PATTERN_RE`"
  reason: "Only ElementDecl and AttlistDecl define that constant."

- file: rexml/lib/rexml/dtd/notationdecl.rb
  rule: const.undefined
  message: "uninitialized constant `PATTERN_RE`"
  reason: "Only ElementDecl and AttlistDecl define that constant."

- file: rexml/lib/rexml/light/node.rb
  rule: call.self-undefined-method
  message: "undefined method `at` for REXML::Light::Node"
  count: 13
  reason: "The method is Array's, and Node does not inherit from Array."

- file: rexml/lib/rexml/light/node.rb
  rule: call.self-undefined-method
  message: "undefined method `_old_put` for REXML::Light::Node"
  count: 7
  reason: "Nothing in the gem defines it."

- file: rexml/lib/rexml/light/node.rb
  rule: call.self-undefined-method
  message: "undefined method `_old_get` for REXML::Light::Node"
  count: 3
  reason: "Nothing in the gem defines it."

- file: rexml/lib/rexml/light/node.rb
  rule: call.undefined-method
  message: "undefined method `push` for REXML::Light::Node"
  reason: "The method is Array's, and Node does not inherit from Array."

- file: rexml/lib/rexml/light/node.rb
  rule: call.undefined-method
  message: "undefined method `_old_put` for REXML::Light::Node"
  reason: "Nothing in the gem defines it."

- file: rexml/lib/rexml/light/node.rb
  rule: call.self-undefined-method
  message: "undefined local variable or method `normalizefoo` for REXML::Light::Node"
  reason: "A slip for `normalize(foo)`."

- file: rexml/lib/rexml/light/node.rb
  rule: call.undefined-method
  message: "undefined method `defined?` for String"
  reason: "`defined?` is a keyword, so no object has it as a method."

- file: rexml/lib/rexml/parsers/baseparser.rb
  rule: call.wrong-arity
  message: "wrong number of arguments to `REXML::Parsers::BaseParser#entity` (given 0, expected 2)"
  reason: "The block's parameter is `key`, so `entity` calls the method, which needs two arguments."

- file: rexml/lib/rexml/quickpath.rb
  rule: call.undefined-method
  message: "undefined method `pair=` for singleton(REXML::Functions)"
  count: 2
  reason: "REXML::Functions has no such accessor."

- file: rexml/lib/rexml/quickpath.rb
  rule: call.undefined-method
  message: "undefined method `pair` for singleton(REXML::Functions)"
  count: 4
  reason: "REXML::Functions has no such accessor."

- file: rexml/lib/rexml/quickpath.rb
  rule: call.undefined-method
  message: "undefined method `node=` for singleton(REXML::Functions)"
  count: 2
  reason: "REXML::Functions has no such accessor."

- file: rexml/lib/rexml/quickpath.rb
  rule: call.undefined-method
  message: "undefined method `node` for singleton(REXML::Functions)"
  count: 4
  reason: "REXML::Functions has no such accessor."

- file: rexml/lib/rexml/validation/relaxng.rb
  rule: const.undefined
  message: "uninitialized constant `AnyName`"
  reason: "Nothing in the gem defines AnyName."

- file: rexml/lib/rexml/xpath_parser.rb
  rule: call.self-undefined-method
  message: "undefined local variable or method `path` for REXML::XPathParser"
  count: 11
  reason: "The parameter is `path_stack`."

- file: typeprof/lib/typeprof/core/service.rb
  rule: call.undefined-method
  message: "undefined method `add_workspaces` for TypeProf::Core::Service"
  reason: "The method is `add_workspace`; the plural belongs to the language server."

- file: typeprof/lib/typeprof/core/builtin.rb
  rule: call.argument-type-mismatch
  message: "`get_value` fails for these arguments, at lib/typeprof/core/type.rb:167: `Array#[]` expects Integer, but is given nil"
  reason: "It runs, but contradicts the `#:` on `initialize` in type.rb, which declares the Hash `literal_pairs` an Array."

- file: typeprof/lib/typeprof/core/ast/sig_type.rb
  rule: call.undefined-method
  message: "undefined method `empty?` for nil: nothing sets `@args`"
  reason: "The node of a singleton type has no arguments. The line is that of the node of an instance type."

- file: typeprof/lib/typeprof/core/graph/filter.rb
  rule: call.self-undefined-method
  message: "undefined local variable or method `genv` for TypeProf::Core::BotFilter"
  reason: "The class's other methods take `genv` as a parameter, and this one does not."
