from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Standing
from wiki.accounts.throttle import ThrottledError
from wiki.articles.models import Article
from wiki.community.operations import comment, hide_comment
from wiki.mediawiki.models import talk_title
from wiki.views.access import BUTTON, FORM, member, page, require, standing
from wiki.views.articles.read import companion, tools_context
from wiki.views.responses import add_refusal, number_in, paged, posted, status_of


class CommentForm(forms.Form):
    body = forms.CharField(
        label="Your comment", max_length=10_000, widget=forms.Textarea(attrs={"rows": 4})
    )


@page(methods=FORM)
def discussion(request: HttpRequest, article: Article) -> HttpResponse:
    threads, form = article.comments.filter(parent=None), CommentForm(posted(request))
    parent = threads.filter(pk=number_in(request, "reply") or 0).first()
    if form.is_bound:
        require(request, Standing.CONTRIBUTOR)
    if form.is_valid():
        try:
            made = comment(article, parent, form.cleaned_data["body"], member(request))
            return redirect(f"{article.home}/discussion#comment--{made.pk}")
        except ThrottledError as error:
            add_refusal(form, error)
    context = tools_context(request, article) | {
        "page": paged(request, threads.order_by("-pk").prefetch_related("replies")),
        "form": form if standing(request) >= Standing.CONTRIBUTOR else None,
        "parent": parent,
        **companion(article.game, talk_title(article)),
    }
    return render(request, "community/discussion.html", context, status=status_of(form))


@page(Standing.MODERATOR, BUTTON)
def hide(request: HttpRequest, article: Article, pk: int) -> HttpResponse:
    found = get_object_or_404(article.comments, pk=pk)
    hide_comment(found, is_hidden="undo" not in request.POST, actor=member(request))
    return redirect(f"{article.home}/discussion#comment--{pk}")
