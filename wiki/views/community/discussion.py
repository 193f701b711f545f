from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.models import Article
from wiki.community.operations import comment, hide_comment
from wiki.mediawiki.models import talk_title
from wiki.views.access import BUTTON, FORM, checked_view, rank_of, require, signed_in_user
from wiki.views.articles.read import companion, tools_context
from wiki.views.responses import add_error_from, form_status, int_parameter, paginate, posted_data


class CommentForm(forms.Form):
    body = forms.CharField(
        label="Your comment", max_length=10_000, widget=forms.Textarea(attrs={"rows": 4})
    )


@checked_view(methods=FORM)
def discussion(request: HttpRequest, article: Article) -> HttpResponse:
    threads, form = article.comments.filter(parent=None), CommentForm(posted_data(request))
    parent = threads.filter(pk=int_parameter(request, "reply") or 0).first()
    if form.is_bound:
        require(request, Rank.CONTRIBUTOR)
    if form.is_valid():
        try:
            made = comment(article, parent, form.cleaned_data["body"], signed_in_user(request))
            return redirect(f"{article.home}/discussion#comment--{made.pk}")
        except ThrottledError as error:
            add_error_from(form, error)
    context = tools_context(request, article) | {
        "page": paginate(request, threads.order_by("-pk").prefetch_related("replies")),
        "form": form if rank_of(request) >= Rank.CONTRIBUTOR else None,
        "parent": parent,
        **companion(article.game, talk_title(article)),
    }
    return render(request, "community/discussion.html", context, status=form_status(form))


@checked_view(Rank.MODERATOR, BUTTON)
def hide(request: HttpRequest, article: Article, pk: int) -> HttpResponse:
    found = get_object_or_404(article.comments, pk=pk)
    hide_comment(found, is_hidden="undo" not in request.POST, actor=signed_in_user(request))
    return redirect(f"{article.home}/discussion#comment--{pk}")
