# frozen_string_literal: true

class LoanMailer < ActionMailer::Base
  default from: "desk@library.example"

  def reminder(loan)
    body = "Dear #{loan.member.first_name}, please return it by #{loan.due_on.strftime("%-d %B")}."
    mail(to: loan.member.email, subject: "About #{loan.book.title}", body: body)
  end
end
