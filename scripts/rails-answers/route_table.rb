# frozen_string_literal: true

# Describes routes as the tests of engines/ruby-routes do.
module RouteTable
  module_function

  # A line for each route: its name, verbs, path, target and required parts, or "-" for each.
  def lines(set)
    set.routes.reject(&:internal).map do |route|
      required = route.required_parts.reject { |part| part == :action || route.defaults[part] }
      columns = [route.name, route.verb, route.path.spec.to_s, target(route), required.join(",")]
      columns.map { |column| column.presence || "-" }.join(" ")
    end
  end

  def target(route)
    return unless route.app.dispatcher?

    %i[controller action].map { |key| route.defaults[key] unless route.parts.include?(key) }.join("#")
  end
end
