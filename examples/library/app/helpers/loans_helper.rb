# frozen_string_literal: true

module LoansHelper
  def loan_summary(loan)
    state = loan.overdue? ? "overdue" : "due in #{pluralize((loan.due_on - Date.current).to_i, "day")}"
    "#{truncate(loan.book.title, length: 40)}, #{state}"
  end
end
